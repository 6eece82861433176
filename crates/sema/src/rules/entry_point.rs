//! The attributes that each stage's entry point needs, and the values that they may have.

use super::{Rules, node, parameters};
use crate::error::Error;
use crate::*;
use AttributeKind as Kind;
use hlslc_ir::{Stage, Stages, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

fn required(stage: Stage) -> &'static [Kind] {
    match stage {
        Stage::Compute | Stage::Amplification => &[Kind::NumThreads],
        Stage::Mesh => &[Kind::NumThreads, Kind::OutputTopology],
        Stage::Geometry => &[Kind::MaxVertexCount],
        Stage::Hull => &[Kind::PatchConstantFunction, Kind::OutputTopology, Kind::OutputControlPoints],
        _ => &[],
    }
}

/// The bounds of each integer argument.
const RANGES: [(Kind, RangeInclusive<u32>); 5] = [
    (Kind::OutputControlPoints, 1..=32),
    (Kind::MaxVertexCount, 0..=1024),
    (Kind::NodeMaxRecursionDepth, 0..=32),
    (Kind::NodeDispatchGrid, 1..=0xffff),
    (Kind::NodeMaxDispatchGrid, 1..=0xffff),
];

/// A shader may make one promise about the stencil reference of each face.
const STENCIL_PROMISES: [[Kind; 3]; 2] = [
    [Kind::StencilRefUnchangedFront, Kind::StencilRefGreaterEqualFront, Kind::StencilRefLessEqualFront],
    [Kind::StencilRefUnchangedBack, Kind::StencilRefGreaterEqualBack, Kind::StencilRefLessEqualBack],
];

pub(super) fn check<'a>(rules: &mut Rules<'a>, function: &'a Function, is_root: bool) {
    let attributes = &function.annotations.attributes;
    for attribute in &attributes.0 {
        check_values(rules, attribute, attributes);
    }
    parameters::check_streams(rules, function);
    // A root's semantics are checked with its signature.
    if !is_root && let Some((semantic, span)) = function.annotations.semantic {
        let semantic = rules.names.name(semantic).to_ascii_lowercase();
        let index = semantic.strip_prefix("sv_target").and_then(|index| index.parse::<u32>().ok());
        rules.require(index.is_none_or(|index| index < 8), span, "the index of 'SV_Target'", "must be at most 7");
    }
    let declared = function.declared_stage(rules.names);
    let from_profile = rules.options.profile.stage.filter(|_| is_root);
    if let (Some(declared), Some(profile), Some(attribute)) = (declared, from_profile, attributes.get(Kind::Shader))
        && declared != profile
    {
        rules.report(attribute.span, Error::StageConflict(declared.name(), profile.name()));
    }
    if let Some(stage) = from_profile.or(declared) {
        node::check_stage(rules, function, stage);
    }
    // With a profile's own stage, other functions that say they are shaders are just functions.
    let stage = from_profile.or(declared.filter(|_| rules.options.profile.stage.is_none()));
    let Some(stage) = stage.filter(|_| function.body.is_some()) else { return };
    for &kind in required(stage).iter().filter(|&&kind| !attributes.has(kind)) {
        rules.report(function.span, Error::AttributeMissing(stage.name(), kind.name()));
    }
    if let Some(size) = attributes.get(Kind::WaveSize) {
        rules.require(
            matches!(stage, Stage::Compute | Stage::Node),
            size.span,
            "'wavesize'",
            "applies only to compute and node shaders",
        );
        let minor = if size.arguments.len() > 1 { 8 } else { 6 };
        if rules.options.target == Target::Dxil && rules.options.profile.model.minor < minor {
            rules.report(size.span, Error::NeedsModel("this 'wavesize'", minor.into()));
        }
    }
    if let Some(limit) = attributes.get(Kind::GroupSharedLimit) {
        let has_groups = matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node);
        rules.require(
            has_groups,
            limit.span,
            "'groupsharedlimit'",
            "applies only to compute, mesh, amplification and node shaders",
        );
    }
    if let Some(signature) = attributes.get(Kind::RootSignature) {
        let rule = "does not apply to a ray-tracing shader, which takes it from a subobject";
        rules.require(!Stages::RAY_TRACING.contains(Some(stage)), signature.span, "'rootsignature'", rule);
    }
    for promises in STENCIL_PROMISES {
        let mut made = promises.into_iter().filter_map(|kind| attributes.get(kind));
        if let (Some(first), Some(second)) = (made.next(), made.next()) {
            rules.report(second.span, Error::AttributesConflict(first.kind.name(), second.kind.name()));
        }
    }
    if stage == Stage::Node {
        node::check(rules, function);
    }
    parameters::check(rules, function, stage);
}

/// The name by which a linker knows a function does not tell `out` from `inout`, and neither can a call.
pub(super) fn check_overloads(rules: &mut Rules) {
    let Program { functions, variables, .. } = rules.program;
    let mut seen = FxHashMap::default();
    let is_global = |function: &&Function| !function.is_library && function.owners.is_empty();
    for function in functions.values().filter(is_global).filter(|function| function.body.is_some()) {
        let parameters = function.parameters.iter().map(|&id| &variables[id]);
        let passings: Vec<_> = parameters.clone().map(|parameter| parameter.storage).collect();
        let is_written = |storage| matches!(storage, Storage::Parameter(Passing::Out | Passing::InOut));
        let types: Vec<_> = parameters.map(|parameter| (parameter.ty, is_written(parameter.storage))).collect();
        let earlier = seen.entry((function.name, types)).or_insert_with(|| passings.clone());
        let rule = "cannot differ from another only in 'out' and 'inout'";
        rules.require(*earlier == passings, function.span, "a library's function", rule);
    }
}

/// A library's shaders are known by their plain names.
pub(super) fn check_names(rules: &mut Rules) {
    let mut names = FxHashSet::default();
    for function in rules.program.roots.iter().map(|&root| &rules.program.functions[root]) {
        if function.annotations.attributes.has(Kind::Shader) && !names.insert(function.name) {
            rules.report(function.span, Error::EntryPointAmbiguous(function.name));
        }
    }
}

fn check_values(rules: &mut Rules, attribute: &Attribute, all: &Attributes) {
    let Attribute { kind, span, .. } = *attribute;
    let mut integers = (0..attribute.arguments.len()).filter_map(|index| attribute.integer(index));
    if let Some((_, range)) = RANGES.iter().find(|(bounded, _)| *bounded == kind)
        && integers.any(|value| !range.contains(&value))
    {
        rules.report(span, Error::AttributeRange(kind.name(), *range.start(), *range.end()));
    }
    match (kind, &attribute.arguments[..]) {
        (Kind::Shader | Kind::WaveSize | Kind::NumThreads, own)
            if all.0.iter().any(|other| other.kind == kind && other.arguments != own) =>
        {
            rules.report(span, Error::AttributeRepeated(kind.name()));
        }
        (Kind::Shader, &[Argument::Text(name)]) => {
            let is_stage = Stage::from_name(rules.names.name(name)).is_some();
            rules.require(
                is_stage,
                span,
                "the attribute 'shader'",
                "must name a stage, such as \"pixel\" or \"closesthit\"",
            );
        }
        (Kind::NodeId | Kind::NodeShareInputOf, &[Argument::Text(name), ..]) => {
            rules.require(!rules.names.name(name).is_empty(), span, "a node's name", "cannot be empty");
        }
        (Kind::WaveSize, _) => check_wave_size(rules, attribute),
        (Kind::ClipPlanes, planes) => {
            for plane in planes {
                let &Argument::Expr(plane) = plane else { continue };
                let Expr { ty, span, .. } = rules.program.bodies.exprs[plane];
                let is_float4 =
                    matches!(rules.program.types[ty], Type::Error | Type::Numeric(ScalarKind::Float, Form::Vector(4)));
                rules.require(
                    is_float4 && is_fixed_place(&rules.program.bodies, plane),
                    span,
                    "a clip plane",
                    "must name a global float4",
                );
            }
        }
        _ => {}
    }
}

fn check_wave_size(rules: &mut Rules, attribute: &Attribute) {
    let [least, most, preferred] =
        [0, 1, 2].map(|index| attribute.integer(index).filter(|&size| index == 0 || size != 0));
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    let span = attribute.span;
    _ = rules.require(
        [least, most, preferred].into_iter().flatten().all(is_size),
        span,
        "a wave size",
        "must be a power of two from 4 to 128",
    ) && rules.require(
        most.is_none_or(|most| least < Some(most)),
        span,
        "a range of wave sizes",
        "must start below its end",
    ) && rules.require(
        preferred.is_none_or(|size| (least..=most).contains(&Some(size))),
        span,
        "the preferred wave size",
        "must be in the range",
    );
}

/// Whether `expr` is a variable, or a part of one that constants pick.
fn is_fixed_place(bodies: &Bodies, expr: ExprId) -> bool {
    match bodies.exprs[expr].kind {
        ExprKind::Variable(_) | ExprKind::Error => true,
        ExprKind::Field(base, _) | ExprKind::Contents(base) => is_fixed_place(bodies, base),
        ExprKind::Index(base, index) => {
            matches!(bodies.exprs[index].kind, ExprKind::Constant(_)) && is_fixed_place(bodies, base)
        }
        _ => false,
    }
}
