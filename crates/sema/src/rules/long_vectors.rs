//! Where vectors of more than four components may not be: in constant buffers, and in what passes between shaders.

use super::Rules;
use crate::*;
use hlslc_ir::{Op, Shape};
use hlslc_source::Span;
use rustc_hash::FxHashSet;

/// The shader model 6.N that brought such vectors in.
const LEAST_MODEL: u8 = 9;

pub(super) fn check(rules: &mut Rules) {
    if rules.options.profile.model.minor < LEAST_MODEL {
        return;
    }
    let program = rules.program;
    for variable in program.globals.iter().map(|&id| &program.variables[id]) {
        if matches!(variable.storage, Storage::Uniform(_)) {
            forbid(rules, variable.ty, variable.span, "a constant buffer");
        }
    }
    for function in program.roots.iter().map(|&root| &program.functions[root]) {
        if rules.options.profile.stage.or(function.declared_stage(rules.names)).is_some() {
            for parameter in rules.parameters(function) {
                forbid(rules, parameter.ty, parameter.span, "an entry point's parameter");
            }
            forbid(rules, function.result, function.span, "an entry point's result");
        }
    }
    // An intrinsic has an instance for each struct that it is called with.
    for function in program.functions.values().filter(|function| function.alias.is_some_and(passes_record)) {
        for parameter in rules.parameters(function) {
            if let Type::Struct(id) = program.types[parameter.ty] {
                forbid(rules, parameter.ty, program.types.structs[id].span, "a payload, or a hit's attributes,");
            }
        }
    }
}

fn passes_record(op: Op) -> bool {
    use Op::*;
    matches!(op, TraceRay | CallShader | ReportHit | DispatchMesh | HitTrace | HitInvoke | HitAttributes)
}

fn forbid(rules: &mut Rules, ty: TypeId, span: Span, subject: &'static str) {
    let holds = holds_long_vector(&rules.program.types, ty, &mut FxHashSet::default());
    rules.require(!holds, span, subject, "cannot hold a vector of more than four components");
}

fn holds_long_vector(types: &Types, ty: TypeId, seen: &mut FxHashSet<StructId>) -> bool {
    match types[types.innermost(ty)] {
        Type::Numeric(_, Form::Vector(length)) => length > 4,
        Type::Struct(id) if seen.insert(id) => {
            types.structs[id].fields.iter().any(|field| holds_long_vector(types, field.ty, seen))
        }
        Type::Object(object) if object.kind.shape() != Shape::StructuredBuffer => {
            holds_long_vector(types, object.element, seen)
        }
        _ => false,
    }
}
