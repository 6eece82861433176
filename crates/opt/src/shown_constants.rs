//! Gives the static constants their values in the debug information, once the code is final.
//!
//! SPIR-V can give a global only a 32-bit scalar. So each other constant also gets a stand-in among the variables of the
//! functions that are called from outside, unless they name it and have one already.

use hlslc_ir::{
    Constant, Function, FunctionId, GlobalHome, Local, LocalKind, Module, Op, Part, Scalar, SourceGlobal,
    SourceScopeId, TypeId, Value,
};
use hlslc_source::Span;
use rustc_hash::FxHashSet;

/// `functions` are those in use.
pub fn show_constants(module: &mut Module, functions: &[FunctionId]) {
    let mut stand_ins = Vec::new();
    for (index, scalars) in std::mem::take(&mut module.debug.constants) {
        let ty = module.debug.globals[index].ty;
        let value = constant(module, ty, &scalars);
        module.debug.globals[index].home = GlobalHome::Constant(value);
        if !matches!(ty, TypeId::I32 | TypeId::U32 | TypeId::F32) {
            stand_ins.push((module.debug.globals[index], value));
        }
    }
    if stand_ins.is_empty() {
        return;
    }
    for &id in functions {
        if !module.functions[id].is_noinline {
            add_stand_ins(module, id, &stand_ins);
        }
    }
}

fn constant(module: &mut Module, ty: TypeId, scalars: &[u64]) -> Value {
    let Some(count) = module.types.element_count(ty) else {
        return module.constants.intern(ty, Constant::Scalar(scalars[0]));
    };
    let element = module.types.element(ty, 0);
    let elements = scalars.chunks(scalars.len() / count as usize).map(|it| constant(module, element, it)).collect();
    module.constants.intern(ty, Constant::Composite(elements))
}

fn add_stand_ins(module: &mut Module, id: FunctionId, constants: &[(SourceGlobal, Value)]) {
    let Module { functions, types, debug, .. } = module;
    let function = &mut functions[id];
    let Some(scope) = function.source_scopes[SourceScopeId::OUTERMOST].lexical else { return };
    // Another kind of number could make the shader need a feature that it otherwise does not.
    let mut free: FxHashSet<_> =
        function.instructions().filter_map(|it| types.scalar_of(function.insts[it].ty)).collect();
    free.extend([Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32]);
    let listed: FxHashSet<_> =
        debug.scopes[scope].locals.iter().map(|&it| (debug.locals[it].name, debug.locals[it].span)).collect();
    let mut notes = Vec::new();
    for &(SourceGlobal { name, span, ty, .. }, value) in constants {
        let is_free = types.scalar_of(types.innermost(ty)).is_some_and(|scalar| free.contains(&scalar));
        if is_free && !listed.contains(&(name, span)) {
            let local = debug.add_local(Local { name, span, ty, scope, kind: LocalKind::Static });
            let count = debug.extents.scalars(types, ty);
            let part = debug.parts.push(Part { local, start: 0, count, offset: 0 });
            notes.push(function.add_inst(Op::Declare, TypeId::VOID, part.as_u32(), &[value], Span::NONE));
        }
    }
    function.regions[Function::BODY].insts.splice(..0, notes);
}
