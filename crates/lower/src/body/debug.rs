//! Describes a function to a debugger: its blocks, its variables, and the places where it stops.
//!
//! Nothing here makes a constant or asks for a variable's home, since that could change the code.

use super::Body;
use super::constants_apart::constants_apart;
use crate::Detail;
use crate::context::{Context, Home};
use hlslc_ir::{
    Function, FunctionId, GlobalHome, LexicalScope, LexicalScopeId, LexicalScopeKind, Local, LocalKind, Module, Op,
    Part, Shape, SourceGlobal, SourceScope, SourceScopeId, SourceScopeKind, TypeId, Value,
};
use hlslc_sema::{self as sema, VariableId};
use hlslc_source::{Span, sym};
use rustc_hash::FxHashSet;

/// With more statics than this, a function shows only those that it names.
const MOST_STATICS_SHOWN: usize = 64;

/// A larger constant gets no stand-in, since every inlined call would repeat it.
const MOST_CONSTANT_SCALARS: u32 = 16;

/// The closing brace of a block. One that has no braces has an empty span.
pub fn closing_brace(block: Span) -> Option<Span> {
    (block.start() != block.end()).then(|| Span::new(block.end() - 1, block.end()))
}

fn add_scope(function: &mut Function, kind: SourceScopeKind, parent: SourceScopeId) -> SourceScopeId {
    function.source_scopes.push(SourceScope { kind, lexical: None, parent })
}

/// Describes a variable, and gives the immediate of an [`Op::Declare`] of all of it. An object has no value to show.
fn add_local(
    context: &mut Context,
    module: &mut Module,
    id: VariableId,
    scope: LexicalScopeId,
    kind: LocalKind,
) -> Option<u32> {
    let sema::Variable { name, span, ty: written, .. } = context.program.variables[id];
    if name == sym::EMPTY && kind == LocalKind::Variable {
        return None;
    }
    let ty = context.types.lower(&mut module.types, written);
    let local = module.debug.add_local(Local { name, span, ty, scope, kind });
    let types = &context.program.types;
    if matches!(types[types.innermost(written)], sema::Type::Object(object) if object.kind.shape() != Shape::Patch) {
        return None;
    }
    let count = module.debug.extents.scalars(&module.types, ty);
    Some(module.debug.parts.push(Part { local, start: 0, count, offset: 0 }).as_u32())
}

impl Body<'_, '_> {
    /// Makes this a function that a debugger shows, if the options ask for that.
    pub(super) fn describe_function(&mut self, source: &sema::Function) {
        if self.context.options.detail == Detail::Nothing || source.is_library {
            return;
        }
        let mut name = String::new();
        for &owner in &source.owners {
            name += self.context.names.name(owner);
            name += "::";
        }
        name += self.context.names.name(source.name);
        let name = self.context.names.intern(&name);
        let kind = LexicalScopeKind::Function { name, result: self.emit.function.result };
        self.describe_scope(kind, source.span);
    }

    /// Makes the current source scope stand for a new lexical one.
    fn describe_scope(&mut self, kind: LexicalScopeKind, span: Span) {
        self.lexical = Some(self.emit.module.debug.scopes.push(LexicalScope { kind, span, locals: Vec::new() }));
        let scope = self.emit.scope;
        self.emit.function.source_scopes[scope].lexical = self.lexical;
    }

    /// Puts what `fill` declares in a block of its own.
    pub(super) fn in_block(&mut self, span: Span, fill: impl FnOnce(&mut Self)) {
        let Some(parent) = self.lexical else { return fill(self) };
        self.in_scope(SourceScopeKind::Block, |body| {
            body.describe_scope(LexicalScopeKind::Block { parent }, span);
            fill(body);
        });
        self.lexical = Some(parent);
    }

    /// Says that a variable is `operand` from here on, or lives behind it.
    pub(super) fn describe_local(&mut self, id: VariableId, operand: Value) {
        let Some(scope) = self.lexical else { return };
        let kind = match self.context.program.variables[id].storage {
            sema::Storage::Parameter(_) => LocalKind::Parameter(self.emit.function.parameters.len() as u32),
            _ => LocalKind::Variable,
        };
        if let Some(part) = add_local(self.context, self.emit.module, id, scope, kind) {
            self.emit.emit_with(Op::Declare, TypeId::VOID, part, &[operand]);
        }
    }

    /// Describes a static local that is a constant. The others get stand-ins, as static globals do.
    pub(super) fn describe_static_local(&mut self, id: VariableId) {
        if let Some(Home::Constant(value)) = self.context.homes[id] {
            self.describe_local(id, value);
        }
    }

    /// Remembers that the function names a variable from outside it.
    #[inline]
    pub(super) fn note_use(&mut self, id: VariableId, home: &Home) {
        if self.lexical.is_some()
            && let Home::Constant(value) = *home
            && self.context.options.detail == Detail::Steps
            && self.context.program.variables[id].storage == sema::Storage::Static
            && !self.named_constants.contains(&(id, value))
        {
            self.named_constants.push((id, value));
        }
    }

    /// Gives the finished function a stand-in for each global constant that it names.
    pub(super) fn show_constants(&mut self) {
        let hlslc_ir::Builder { module, function, .. } = &mut self.emit.0;
        let Some(scope) = function.source_scopes[SourceScopeId::OUTERMOST].lexical else { return };
        let mut notes = Vec::new();
        for &(id, value) in &self.named_constants {
            let ty = module.type_of(function, value);
            if module.debug.extents.scalars(&module.types, ty) <= MOST_CONSTANT_SCALARS
                && let Some(part) = add_local(self.context, module, id, scope, LocalKind::Static)
            {
                notes.push(function.add_inst(Op::Declare, TypeId::VOID, part, &[value], Span::NONE));
            }
        }
        function.regions[Function::BODY].insts.splice(..0, notes);
    }

    /// Starts a statement, or a clause of one. The caller puts the source scope back when that ends.
    pub(super) fn stop_at(&mut self, span: Span) {
        if self.lexical.is_none() || self.context.options.detail != Detail::Steps || self.flow.has_ended {
            return;
        }
        let parent = self.emit.scope;
        self.emit.scope = add_scope(&mut self.emit.function, SourceScopeKind::Statement, parent);
        let blamed = std::mem::replace(&mut self.emit.span, span);
        self.emit.emit(Op::Stop, TypeId::VOID, &[]);
        self.emit.span = blamed;
    }

    /// Stops at the function's closing brace, as every way out of it does.
    pub(super) fn stop_at_function_end(&mut self) {
        if self.lexical.is_some()
            && let Some(brace) = closing_brace(self.code_span)
        {
            self.emit.scope = SourceScopeId::OUTERMOST;
            self.stop_at(brace);
        }
    }
}

/// Completes the description of the current root, once all that it reaches has been lowered.
pub(super) fn describe_root(context: &mut Context, module: &mut Module) {
    let root = context.root.function;
    if let Some(entry) = context.root.entry_function {
        // The wrapper and the author's function are one frame.
        let scope = module.functions[context.root.callees[&entry]].source_scopes[SourceScopeId::OUTERMOST];
        module.functions[root].source_scopes[SourceScopeId::OUTERMOST].lexical = scope.lexical;
    }
    if context.options.detail != Detail::Steps {
        return;
    }
    stop_at_initializers(module, root);

    let mut statics: Vec<_> = context.root.statics.keys().copied().collect();
    if statics.is_empty() {
        return;
    }
    statics.sort_unstable();
    let mut functions: Vec<_> = context.root.callees.values().copied().collect();
    functions.extend(context.root.is_export.then_some(root));
    functions.sort_unstable_by_key(|function| function.as_u32());
    for function in functions {
        show_statics(context, module, function, &statics);
    }
}

/// Makes a statement of each call with which a root computes a static's first value.
fn stop_at_initializers(module: &mut Module, root: FunctionId) {
    let mut code = Vec::new();
    for inst in std::mem::take(&mut module.functions[root].regions[Function::BODY].insts) {
        if module.functions[root].insts[inst].op == Op::Call {
            let callee = &module.functions[module.functions[root].callee(inst)];
            let scope = callee.source_scopes[SourceScopeId::OUTERMOST];
            let is_initializer = scope.lexical.is_none() && matches!(scope.kind, SourceScopeKind::Function { .. });
            // One that only stores a constant has nothing to step through.
            if is_initializer && callee.insts.len() > 1 {
                let span = callee.span;
                let root = &mut module.functions[root];
                let stop = root.add_inst(Op::Stop, TypeId::VOID, 0, &[], span);
                let statement = add_scope(root, SourceScopeKind::Statement, SourceScopeId::OUTERMOST);
                root.insts[stop].scope = statement;
                root.insts[inst].scope = statement;
                code.push(stop);
            }
        }
        code.push(inst);
    }
    module.functions[root].regions[Function::BODY].insts = code;
}

/// Gives a function its stand-ins for the statics.
fn show_statics(context: &mut Context, module: &mut Module, id: FunctionId, statics: &[VariableId]) {
    let function = &module.functions[id];
    let Some(scope) = function.source_scopes[SourceScopeId::OUTERMOST].lexical else { return };
    let operands = function.insts.keys().flat_map(|inst| function.operands(inst));
    let named: FxHashSet<_> = operands.filter_map(|&operand| module.global_behind(function, operand)).collect();
    let mut notes = Vec::new();
    for &variable in statics {
        let Some(Home::Global(global)) = context.homes[variable] else { continue };
        let is_global = context.program.variables[variable].storage == sema::Storage::Static;
        let is_shown = named.contains(&global) || is_global && statics.len() <= MOST_STATICS_SHOWN;
        if !is_shown {
            continue;
        }
        if let Some(part) = add_local(context, module, variable, scope, LocalKind::Static) {
            let address = module.address(global);
            notes.push(module.functions[id].add_inst(Op::Declare, TypeId::VOID, part, &[address], Span::NONE));
        }
    }
    module.functions[id].regions[Function::BODY].insts.splice(..0, notes);
}

/// Describes the variables that are declared outside functions, once every root has been lowered.
pub fn describe_globals(context: &mut Context, module: &mut Module) {
    let mut constants = constants_apart(context);
    for &id in &context.program.globals {
        let sema::Variable { name, span, ty, storage, .. } = context.program.variables[id];
        let ty = context.types.lower(&mut module.types, ty);
        let home = match context.homes[id] {
            Some(Home::Global(global)) => GlobalHome::Global(global),
            Some(Home::Member(block, _)) => GlobalHome::Member(block),
            Some(Home::Constant(value)) => GlobalHome::Constant(value),
            Some(Home::Scattered(_)) | None => GlobalHome::Nowhere,
        };
        if ty != TypeId::VOID && storage != sema::Storage::StaticLocal {
            module.debug.constants.extend(constants.remove(&id).map(|scalars| (module.debug.globals.len(), scalars)));
            module.debug.globals.push(SourceGlobal { name, span, ty, home });
        }
    }
}
