//! The attributes, inputs and outputs of work-graph nodes.

use super::Rules;
use crate::error::Error;
use crate::*;
use AttributeKind as Kind;
use hlslc_ir::{ResourceKind, Shape, Stage, SystemValue};

/// The most thread groups in a dispatch grid.
const GRID_LIMIT: u64 = (1 << 24) - 1;

const OF_NODES: [Kind; 8] = [
    Kind::NodeLaunch,
    Kind::NodeIsProgramEntry,
    Kind::NodeId,
    Kind::NodeRootArgumentsIndex,
    Kind::NodeShareInputOf,
    Kind::NodeDispatchGrid,
    Kind::NodeMaxDispatchGrid,
    Kind::NodeMaxRecursionDepth,
];

pub(super) fn check_stage(rules: &mut Rules, function: &Function, stage: Stage) {
    for attribute in &function.annotations.attributes.0 {
        if stage != Stage::Node && OF_NODES.contains(&attribute.kind) {
            rules.report(attribute.span, Error::AttributeOnlyOn(attribute.kind.name(), "node shaders"));
        }
    }
}

pub(super) fn check<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let attributes = &function.annotations.attributes;
    rules.require(function.result == TypeId::VOID, function.span, "a node shader", "must return void");
    let launch = rules.text(attributes, Kind::NodeLaunch).unwrap_or("broadcasting");
    let grids = [Kind::NodeDispatchGrid, Kind::NodeMaxDispatchGrid].map(|kind| attributes.get(kind));
    for grid in grids.into_iter().flatten() {
        if launch != "broadcasting" {
            rules.report(grid.span, Error::AttributeOnlyOn(grid.kind.name(), "broadcasting nodes"));
        }
        let groups =
            (0..3).filter_map(|axis| grid.integer(axis)).fold(1u64, |groups, size| groups.saturating_mul(size.into()));
        rules.require(groups <= GRID_LIMIT, grid.span, "a dispatch grid", "has at most 16,777,215 groups");
    }
    match grids {
        [Some(fixed), Some(most)] => {
            rules.report(most.span, Error::AttributesConflict(fixed.kind.name(), most.kind.name()))
        }
        [None, None] if launch == "broadcasting" => {
            rules.report(
                function.span,
                Error::Rule("a broadcasting node", "needs 'nodedispatchgrid' or 'nodemaxdispatchgrid'"),
            );
        }
        _ => {}
    }
    check_parameters(rules, function, launch);
    match attributes.get(Kind::NumThreads) {
        Some(size) if launch == "thread" => {
            rules.require(
                (0..3).all(|axis| size.integer(axis) == Some(1)),
                size.span,
                "a thread node",
                "has a group of one thread",
            );
        }
        None if launch != "thread" => {
            rules.report(function.span, Error::AttributeMissing("node", Kind::NumThreads.name()))
        }
        _ => {}
    }
}

/// The launch that an input of this kind is for.
fn launch_of(kind: ResourceKind) -> Option<&'static str> {
    use ResourceKind::*;
    match kind {
        DispatchNodeInputRecord | RWDispatchNodeInputRecord => Some("broadcasting"),
        GroupNodeInputRecords | RWGroupNodeInputRecords | EmptyNodeInput => Some("coalescing"),
        ThreadNodeInputRecord | RWThreadNodeInputRecord => Some("thread"),
        _ => None,
    }
}

fn check_parameters<'a>(rules: &mut Rules<'a>, function: &'a Function, launch: &str) {
    let types = &rules.program.types;
    let (mut has_input, mut has_grid) = (false, false);
    for parameter in rules.parameters(function) {
        let object = rules.object(types.innermost(parameter.ty));
        check_attributes(rules, function, parameter, object.map(|object| object.kind));
        if let Some((semantic, span)) = parameter.annotations.semantic {
            let is_known = match SystemValue::from_name(rules.names.name(semantic)) {
                Some(SystemValue::GroupThreadID | SystemValue::GroupIndex) => launch != "thread",
                Some(SystemValue::DispatchThreadID | SystemValue::GroupID) => launch == "broadcasting",
                _ => false,
            };
            rules.require(is_known, span, "this semantic", "has no value in a node with this launch");
        }
        let Some(object) = object.filter(|object| matches!(object.kind.shape(), Shape::NodeRecord | Shape::NodeOutput))
        else {
            continue;
        };
        rules.require(
            rules.object(parameter.ty).is_some(),
            parameter.span,
            "a node's input or output",
            "cannot be an array",
        );
        let grids = grid_fields(rules, object.element);
        check_grid_fields(rules, &grids);
        let Some(expected) = launch_of(object.kind) else { continue };
        if expected != launch {
            rules.report(parameter.span, Error::InputLaunch(object.kind.name(), expected));
        }
        let is_tracked = matches!(types[object.element], Type::Struct(id) if types.structs[id].attributes.has(Kind::NodeTrackInputSharing));
        let can_track = object.kind == ResourceKind::RWDispatchNodeInputRecord;
        rules.require(
            can_track || !is_tracked,
            parameter.span,
            "an input whose sharing is tracked",
            "must be an RWDispatchNodeInputRecord",
        );
        rules.require(!has_input, parameter.span, "a node", "has at most one input");
        (has_input, has_grid) = (true, !grids.is_empty());
    }
    let needs_grid = launch == "broadcasting" && function.annotations.attributes.has(Kind::NodeMaxDispatchGrid);
    rules.require(
        has_grid || !needs_grid,
        function.span,
        "a node with 'nodemaxdispatchgrid'",
        "needs an input with an SV_DispatchGrid field",
    );
}

fn check_attributes<'a>(
    rules: &mut Rules<'a>,
    function: &'a Function,
    parameter: &Variable,
    kind: Option<ResourceKind>,
) {
    let is_output = |kind: Option<ResourceKind>| kind.is_some_and(|kind| kind.shape() == Shape::NodeOutput);
    let is_array = matches!(kind, Some(ResourceKind::NodeOutputArray | ResourceKind::EmptyNodeOutputArray));
    let attributes = &parameter.annotations.attributes;
    for attribute in &attributes.0 {
        let (applies, subject) = match attribute.kind {
            Kind::MaxRecords => {
                (is_output(kind) || kind.and_then(launch_of) == Some("coalescing"), "outputs and coalescing inputs")
            }
            Kind::MaxRecordsSharedWith | Kind::AllowSparseNodes | Kind::NodeId => (is_output(kind), "node outputs"),
            Kind::NodeArraySize | Kind::UnboundedSparseNodes => (is_array, "arrays of node outputs"),
            _ => continue,
        };
        let rival = match attribute.kind {
            Kind::MaxRecordsSharedWith => attributes.get(Kind::MaxRecords),
            Kind::NodeArraySize if attribute.integer(0) != Some(u32::MAX) => attributes.get(Kind::UnboundedSparseNodes),
            _ => None,
        };
        if !applies {
            rules.report(attribute.span, Error::AttributeOnlyOn(attribute.kind.name(), subject));
        } else if let Some(rival) = rival {
            rules.report(attribute.span, Error::AttributesConflict(attribute.kind.name(), rival.kind.name()));
        } else if attribute.kind == Kind::MaxRecordsSharedWith {
            let is_named = |other: &Variable| Some(other.name) == attribute.text(0) && other.name != parameter.name;
            let is_found = rules
                .parameters(function)
                .any(|other| is_named(other) && is_output(rules.object(other.ty).map(|object| object.kind)));
            rules.require(is_found, attribute.span, "'maxrecordssharedwith'", "must name another output");
        }
    }
}

/// The fields of a record, at any depth, that have the semantic `SV_DispatchGrid`.
fn grid_fields<'a>(rules: &Rules<'a>, record: TypeId) -> Vec<&'a Field> {
    let Type::Struct(id) = rules.program.types[record] else { return Vec::new() };
    let is_grid = |field: &Field| {
        field
            .annotations
            .semantic
            .is_some_and(|(name, _)| rules.names.name(name).eq_ignore_ascii_case("SV_DispatchGrid"))
    };
    let fields = rules.program.types.structs[id].fields.iter();
    fields.flat_map(|field| if is_grid(field) { vec![field] } else { grid_fields(rules, field.ty) }).collect()
}

fn check_grid_fields(rules: &mut Rules, fields: &[&Field]) {
    let types = &rules.program.types;
    for (index, field) in fields.iter().enumerate() {
        let is_unsigned = matches!(
            types[types.innermost(field.ty)],
            Type::Numeric(ScalarKind::Uint | ScalarKind::Uint16, Form::Scalar | Form::Vector(_))
        );
        _ = rules.require(index == 0, field.span, "a record", "has at most one SV_DispatchGrid field")
            && rules.require(
                is_unsigned && types.flat_count(field.ty) <= 3,
                field.span,
                "SV_DispatchGrid",
                "must be one to three 16- or 32-bit unsigned integers",
            );
    }
}
