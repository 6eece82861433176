//! Computes the static constants for a debugger, whether or not the code uses them.
//!
//! Lowering an initialiser makes constants, reaches other globals and may find errors. None of that may touch the shader, so
//! it happens in a module of its own, and only the numbers are kept.

use super::Body;
use crate::context::{Context, Home};
use crate::{Detail, Options, uniforms};
use hlslc_ir::{Constant, Function, Module, TypeId, Value};
use hlslc_sema::{self as sema, VariableId};
use hlslc_source::{Span, sym};
use rustc_hash::FxHashMap;

/// A larger table is not shown, since each scalar costs a debugger a step.
const MOST_SCALARS: u32 = 64;

/// The bits of the scalars of each small static constant that is made of one kind of number.
pub(super) fn constants_apart(context: &mut Context) -> FxHashMap<VariableId, Vec<u64>> {
    let program = context.program;
    let mut candidates = program.globals.clone();
    candidates.retain(|&id| {
        let variable = &program.variables[id];
        variable.storage == sema::Storage::Static && !variable.is_modified && variable.initializer.is_some()
    });
    let mut found = FxHashMap::default();
    if candidates.is_empty() {
        return found;
    }
    let mut module = Module::default();
    let mut diagnostics = Vec::new();
    let options = Options { detail: Detail::Nothing, ..context.options };
    let mut context = Context::new(program, options, context.names, &mut diagnostics);
    uniforms::declare(&mut context, &mut module);
    let mut body = Body::new(&mut context, &mut module, Function::new(sym::EMPTY, Span::NONE, TypeId::VOID));
    for id in candidates {
        let ty = body.ty(program.variables[id].ty);
        let Module { types, debug, .. } = &mut *body.emit.module;
        if types.scalar_of(types.innermost(ty)).is_some()
            && (1..=MOST_SCALARS).contains(&debug.extents.scalars(types, ty))
            && let Home::Constant(value) = body.reach(id)
            && !body.context.has_failed()
            && let Some(scalars) = scalars_of(body.emit.module, ty, value)
        {
            found.insert(id, scalars);
        }
    }
    found
}

/// Nothing if a part of the constant is undefined.
fn scalars_of(module: &mut Module, ty: TypeId, value: Value) -> Option<Vec<u64>> {
    match module.constants.get(value)?.clone() {
        Constant::Scalar(bits) => Some(vec![bits]),
        Constant::Zero => Some(vec![0; module.debug.extents.scalars(&module.types, ty) as usize]),
        Constant::Composite(elements) => {
            let ty = module.types.element(ty, 0);
            let elements: Option<Vec<_>> = elements.iter().map(|&element| scalars_of(module, ty, element)).collect();
            Some(elements?.concat())
        }
        _ => None,
    }
}
