//! The parameters that each stage's entry point takes, apart from their semantics. Lowering relies on these
//! forms.

use super::Rules;
use crate::error::Error;
use crate::*;
use hlslc_ir::{ResourceKind, Shape, Stage, Target, Topology};

impl Qualifiers {
    /// The input primitive of a geometry shader that they name, and its vertices.
    pub fn primitive(self) -> Option<(Topology, u32)> {
        let primitives = [
            (Self::POINT, Topology::Point, 1),
            (Self::LINE, Topology::Line, 2),
            (Self::TRIANGLE, Topology::Triangle, 3),
            (Self::LINE_ADJACENT, Topology::LineAdjacent, 4),
            (Self::TRIANGLE_ADJACENT, Topology::TriangleAdjacent, 6),
        ];
        primitives.into_iter().find(|&(word, ..)| self.contains(word)).map(|(_, topology, count)| (topology, count))
    }
}

/// The most vertices, and the most primitives, that a mesh shader puts out.
const MESH_LIMIT: u32 = 256;

impl Variable {
    fn is_passed(&self, passing: Passing) -> bool {
        self.storage == Storage::Parameter(passing)
    }
}

pub(super) fn check<'a>(rules: &mut Rules<'a>, function: &'a Function, stage: Stage) {
    const PAYLOAD: (&str, Passing) = ("a ray payload", Passing::InOut);
    match stage {
        Stage::Geometry => geometry(rules, function),
        Stage::Hull => hull(rules, function),
        Stage::Domain => _ = patch(rules, function, ResourceKind::OutputPatch),
        Stage::Mesh => mesh(rules, function),
        Stage::RayGeneration | Stage::Intersection => return ray(rules, function, stage, &[]),
        Stage::AnyHit | Stage::ClosestHit => {
            return ray(rules, function, stage, &[PAYLOAD, ("a hit's attributes", Passing::In)]);
        }
        Stage::Miss => return ray(rules, function, stage, &[PAYLOAD]),
        Stage::Callable => return ray(rules, function, stage, &[("a callable shader's parameter", Passing::InOut)]),
        Stage::Vertex | Stage::Pixel | Stage::Compute | Stage::Amplification | Stage::Node => {}
    }
    check_kinds(rules, function, stage, false);
}

/// Whether `stage` has a use for each kind of parameter, and for a result.
fn check_kinds<'a>(rules: &mut Rules<'a>, function: &'a Function, stage: Stage, is_patch_phase: bool) {
    const NO_OUTPUTS: &str = "return nothing and have no plain 'out' parameters";
    let has_outputs = matches!(stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Pixel);
    if function.result != TypeId::VOID && !has_outputs && stage != Stage::Node {
        rules.report(function.span, Error::StageRule(stage.name(), NO_OUTPUTS));
    }
    for parameter in rules.parameters(function) {
        let qualifiers = parameter.annotations.qualifiers;
        let (is_allowed, rule) = match rules.object(parameter.ty).map(|object| (object.kind, object.kind.shape())) {
            Some((ResourceKind::InputPatch, _)) => {
                (matches!(stage, Stage::Hull | Stage::Geometry), "take no InputPatch")
            }
            Some((ResourceKind::OutputPatch, _)) => (stage == Stage::Domain || is_patch_phase, "take no OutputPatch"),
            Some((_, Shape::Stream)) => (stage == Stage::Geometry, "have no streams"),
            Some((_, Shape::NodeRecord | Shape::NodeOutput)) if stage == Stage::Node => continue,
            _ if parameter.is_passed(Passing::In) => continue,
            _ if stage == Stage::Mesh => (
                qualifiers.intersects(
                    Qualifiers::VERTICES | Qualifiers::PRIMITIVES | Qualifiers::INDICES | Qualifiers::PAYLOAD,
                ),
                "mark each output as 'vertices', 'primitives' or 'indices'",
            ),
            _ => (has_outputs || stage == Stage::Geometry && qualifiers.primitive().is_some(), NO_OUTPUTS),
        };
        if !is_allowed {
            rules.report(parameter.span, Error::StageRule(stage.name(), rule));
        }
    }
}

fn streams<'a>(rules: &Rules<'a>, function: &'a Function) -> Vec<(&'a Variable, ResourceKind)> {
    let stream = |parameter: &'a Variable| {
        Some((parameter, rules.object(parameter.ty)?.kind)).filter(|(_, kind)| kind.shape() == Shape::Stream)
    };
    rules.parameters(function).filter_map(stream).collect()
}

/// This holds in every function.
pub(super) fn check_streams<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    for (stream, _) in streams(rules, function) {
        rules.require(
            stream.is_passed(Passing::InOut),
            stream.span,
            "an output stream",
            "must be an 'inout' parameter",
        );
    }
}

fn geometry<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let mut first = None;
    for parameter in rules.parameters(function) {
        let Some((_, vertices)) = parameter.annotations.qualifiers.primitive() else { continue };
        let is_sized = matches!(rules.program.types[parameter.ty], Type::Array(_, Some(length)) if length == vertices);
        _ = rules.require(
            *first.get_or_insert(vertices) == vertices,
            parameter.span,
            "this primitive",
            "differs from an earlier parameter's",
        ) && rules.require(
            is_sized,
            parameter.span,
            "an input primitive",
            "must be an array with one element for each vertex",
        );
    }
    let streams = streams(rules, function);
    for (index, &(stream, kind)) in streams.iter().enumerate() {
        rules.require(
            streams.len() == 1 || kind == ResourceKind::PointStream,
            stream.span,
            "each of several streams",
            "must be a PointStream",
        );
        rules.require(index < 4, stream.span, "a geometry shader", "has at most four streams");
    }
}

/// The one parameter of `kind`, and its length.
fn patch<'a>(rules: &mut Rules<'a>, function: &'a Function, kind: ResourceKind) -> Option<(&'a Variable, u32)> {
    let length = |parameter: &'a Variable| {
        Some((parameter, rules.object(parameter.ty).filter(|object| object.kind == kind)?.parameter))
    };
    let patches: Vec<_> = rules.parameters(function).filter_map(length).collect();
    if patches.len() > 1 {
        rules.report(function.span, Error::Rule(kind.name(), "can be the type of only one parameter"));
    }
    patches.first().copied()
}

fn hull<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let attributes = &function.annotations.attributes;
    let inputs = patch(rules, function, ResourceKind::InputPatch).map(|(_, length)| length);
    let outputs = attributes.get(AttributeKind::OutputControlPoints).and_then(|attribute| attribute.integer(0));
    let named = attributes.get(AttributeKind::PatchConstantFunction).and_then(|attribute| attribute.arguments.first());
    let Some(&Argument::Function(constants)) = named else { return };
    let constants = &rules.program.functions[constants];
    for (kind, expected) in [(ResourceKind::InputPatch, inputs), (ResourceKind::OutputPatch, outputs)] {
        if let (Some((parameter, length)), Some(expected)) = (patch(rules, constants, kind), expected)
            && length != expected
        {
            rules.report(parameter.span, Error::PatchLength(kind.name(), expected, length));
        }
    }
    check_kinds(rules, constants, Stage::Hull, true);
    for parameter in rules.parameters(constants) {
        rules.require(
            !parameter.is_passed(Passing::InOut),
            parameter.span,
            "a patch constant function",
            "cannot have 'inout' parameters",
        );
    }
}

fn mesh<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let mut lengths = [None; 3];
    let arrays = [
        (Qualifiers::VERTICES, "'vertices'"),
        (Qualifiers::INDICES, "'indices'"),
        (Qualifiers::PRIMITIVES, "'primitives'"),
    ];
    for (index, (qualifier, word)) in arrays.into_iter().chain([(Qualifiers::PAYLOAD, "'payload'")]).enumerate() {
        let mut marked =
            rules.parameters(function).filter(|parameter| parameter.annotations.qualifiers.contains(qualifier));
        let Some(parameter) = marked.next() else { continue };
        marked.for_each(|other| rules.report(other.span, Error::Rule(word, "can be on only one parameter")));
        if qualifier == Qualifiers::PAYLOAD {
            rules.require(parameter.is_passed(Passing::In), parameter.span, word, "must be on an 'in' parameter");
            continue;
        }
        rules.require(parameter.is_passed(Passing::Out), parameter.span, word, "must be on an 'out' parameter");
        let Type::Array(element, Some(length @ ..=MESH_LIMIT)) = rules.program.types[parameter.ty] else {
            rules.report(parameter.span, Error::Rule(word, "must be on an array of at most 256 elements"));
            continue;
        };
        lengths[index] = Some(length);
        if qualifier == Qualifiers::INDICES {
            let (corners, rule) = match rules.text(&function.annotations.attributes, AttributeKind::OutputTopology) {
                // Direct3D has no points, and only checks that there are two or three corners.
                Some("point") if rules.options.target == Target::Dxil => continue,
                Some("point") => (1, "of points must be an array of uint"),
                Some("line") => (2, "of lines must be an array of uint2"),
                _ => (3, "of triangles must be an array of uint3"),
            };
            let fits = rules
                .program
                .types
                .as_numeric(element)
                .is_some_and(|(kind, form)| kind.is_integer() && kind.ir().bits() == 32 && form.count() == corners);
            rules.require(fits, parameter.span, word, rule);
        }
    }
    let [_, indices, primitives] = lengths;
    let are_alike = indices.zip(primitives).is_none_or(|(indices, primitives)| indices == primitives);
    rules.require(are_alike, function.span, "'indices' and 'primitives'", "must have the same length");
}

fn ray<'a>(rules: &mut Rules<'a>, function: &'a Function, stage: Stage, expected: &[(&'static str, Passing)]) {
    rules.require(function.result == TypeId::VOID, function.span, "a ray-tracing shader", "must return void");
    let found = function.written_parameters().len();
    if found != expected.len() {
        return rules.report(function.span, Error::ParameterCount(stage.name(), expected.len(), found));
    }
    for (parameter, &(what, passing)) in rules.parameters(function).zip(expected) {
        let types = &rules.program.types;
        let is_plain = matches!(types[parameter.ty], Type::Struct(_) | Type::Error) && types.is_data(parameter.ty);
        let direction =
            if passing == Passing::In { "must be an 'in' parameter" } else { "must be an 'inout' parameter" };
        rules.require(parameter.is_passed(passing), parameter.span, what, direction);
        rules.require(is_plain, parameter.span, what, "must be a struct that holds only numbers");
    }
}
