//! Lowers the code of one function.
//!
//! A variable that is assigned to is memory. One that never changes is simply its value.

mod call;
mod constants_apart;
mod debug;
mod expression;
mod flow;
mod handoff;
mod intrinsic;
mod statement;
mod statics;

pub use call::passing;
pub use debug::describe_globals;
pub use expression::root_variable;
pub use statics::{constant_value, reach_statics_with_effects};

use crate::Detail;
use crate::context::{Context, Pending};
use crate::mangle::link_name;
use crate::value::{Emitter, Place, Reshape};
use call::{is_ray_query, pointer_passing};
use flow::Flow;
use hlslc_ir::{
    Builder, Function, FunctionId, LexicalScopeId, Module, Op, SourceScope, SourceScopeId, SourceScopeKind, Terminator,
    TypeId, Value,
};
use hlslc_sema::{self as sema, AttributeKind, Passing, Qualifiers, VariableId};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

/// Room for this many spares most functions any growth.
const USUAL_INSTRUCTIONS: usize = 32;
const USUAL_LOCALS: usize = 14;

pub struct Body<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub emit: Emitter<'a>,
    locals: FxHashMap<VariableId, Place>,
    /// Variables that are made ahead of their declarations.
    hoisted: FxHashMap<VariableId, Value>,
    flow: Flow,
    /// Code of the standard library has no spans or names, so that it is blamed on its caller.
    is_library: bool,
    /// How many initialisers of constants are being evaluated around this code.
    constant_depth: u32,
    /// The innermost function or block, if this code is described to a debugger.
    lexical: Option<LexicalScopeId>,
    /// The global constants that the function names, if it is described.
    named_constants: Vec<(VariableId, Value)>,
    /// Of the function's outermost braces.
    code_span: Span,
}

impl<'a, 'c> Body<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, module: &'a mut Module, function: Function) -> Self {
        Self {
            context,
            emit: Emitter(Builder::new(module, function)),
            locals: FxHashMap::default(),
            hoisted: FxHashMap::default(),
            flow: Flow::default(),
            is_library: false,
            constant_depth: 0,
            lexical: None,
            named_constants: Vec::new(),
            code_span: Span::NONE,
        }
    }

    pub fn finish(mut self, result: Value) -> Function {
        if !self.flow.has_ended {
            self.emit.terminate(Terminator::Return(result));
        }
        self.show_constants();
        self.emit.0.function
    }

    pub fn ty(&mut self, ty: sema::TypeId) -> TypeId {
        self.context.types.lower(&mut self.emit.module.types, ty)
    }

    /// Blames what follows on `span`.
    fn at(&mut self, span: Span) {
        if !self.is_library {
            self.emit.span = span;
        }
    }

    /// Puts what `fill` emits in a new source scope.
    fn in_scope<T>(&mut self, kind: SourceScopeKind, fill: impl FnOnce(&mut Self) -> T) -> T {
        let parent = self.emit.scope;
        let scope = SourceScope { kind, lexical: None, parent };
        self.emit.scope = self.emit.function.source_scopes.push(scope);
        let result = fill(self);
        self.emit.scope = parent;
        result
    }

    fn cast(&mut self, value: Value, ty: TypeId) -> Value {
        if self.emit.type_of(value) == ty {
            return value;
        }
        Reshape::new(&mut self.emit, &self.context.types).cast(value, ty)
    }

    /// What a declaration with these qualifiers holds when it is given `value`.
    fn held(&mut self, qualifiers: Qualifiers, value: Value) -> Value {
        // A heap's element has no declaration of its own to say that it is coherent.
        if qualifiers.intersects(Qualifiers::GLOBALLY_COHERENT | Qualifiers::REORDER_COHERENT)
            && let Some(&[index]) = self.emit.function.operands_if(Op::FromHeap, value)
        {
            let ty = self.emit.type_of(value);
            let coherence = if qualifiers.contains(Qualifiers::GLOBALLY_COHERENT) { 1 } else { 2 };
            return self.emit.emit_with(Op::FromHeap, ty, coherence, &[index]);
        }
        if qualifiers.contains(Qualifiers::PRECISE) { self.emit.precise(value) } else { value }
    }

    /// Says where a local or a parameter is from here on.
    fn bind(&mut self, id: VariableId, place: Place) {
        if let Place::Value(operand) | Place::Pointer(operand) = place {
            self.describe_local(id, operand);
        }
        self.locals.insert(id, place);
    }

    fn add_parameter(&mut self, id: VariableId) {
        let program = self.context.program;
        let variable = &program.variables[id];
        let ty = self.ty(variable.ty);
        let way = pointer_passing(program, variable);
        let ty = if way.is_some() { self.emit.module.types.pointer(ty) } else { ty };
        let parameter = self.emit.parameter(ty);
        self.emit.function.insts[parameter].immediate = way.map_or(0, |way| way as u32);
        self.emit.function.parameters.push(parameter);

        let given = if way.is_some() { Place::Pointer(parameter.into()) } else { Place::Value(parameter.into()) };
        let is_own = passing(variable) == Passing::In && !is_ray_query(program, variable.ty);
        if !is_own || way.is_some() && !variable.is_modified {
            return self.bind(id, given);
        }
        let value = given.load(&mut self.emit);
        let value = self.held(variable.annotations.qualifiers, value);
        let place = if variable.is_modified { Place::Pointer(self.emit.spill(value)) } else { Place::Value(value) };
        self.bind(id, place);
    }
}

/// A place in the module for a function that is lowered later.
pub fn reserve_function(module: &mut Module, name: Symbol, span: Span) -> FunctionId {
    module.functions.push(Function::new(name, span, TypeId::VOID))
}

pub fn lower_function(context: &mut Context, module: &mut Module, id: sema::FunctionId) -> Function {
    let source = &context.program.functions[id];
    let result = context.types.lower(&mut module.types, source.result);
    let mut function = Function::new(source.name, if source.is_library { Span::NONE } else { source.span }, result);
    if source.is_library {
        function.source_scopes[SourceScopeId::OUTERMOST].kind = SourceScopeKind::Intrinsic(source.name);
    } else {
        function.reserve(USUAL_INSTRUCTIONS);
    }
    let mut body = Body { is_library: source.is_library, ..Body::new(context, module, function) };
    body.locals.reserve(USUAL_LOCALS);
    body.describe_function(source);
    for &parameter in &source.parameters {
        body.add_parameter(parameter);
    }
    body.decorate_parameters(source);
    body.flow.result_qualifiers = source.annotations.qualifiers;
    let code = source.body.expect("only defined functions are lowered");
    body.code_span = body.context.program.bodies.stmts[code].span;
    body.statement(code);
    body.stop_at_function_end();
    // Control gets here if no case of a switch over all of an enum's values matches.
    let result = body.emit.module.unset(result);
    body.finish(result)
}

/// Lowers all that the current root reaches, and starts the root with the initialisers of the statics among that.
pub fn complete_root(context: &mut Context, module: &mut Module, mut root: Function) {
    let mut initializers = Vec::new();
    while let Some(pending) = context.root.pending.pop() {
        match pending {
            Pending::Function(source, id) => module.functions[id] = lower_callee(context, module, source),
            Pending::Initializer(variable) => {
                let function = statics::initializer(context, module, variable);
                initializers.push((variable, module.functions.push(function)));
            }
        }
    }
    initializers.sort_unstable_by_key(|&(variable, _)| variable);
    let call = |(_, id): (_, FunctionId)| root.add_inst(Op::Call, TypeId::VOID, id.as_u32(), &[], root.span);
    let calls: Vec<_> = initializers.into_iter().map(call).collect();
    root.regions[Function::BODY].insts.splice(0..0, calls);
    module.functions[context.root.function] = root;
    if context.options.detail != Detail::Nothing {
        debug::describe_root(context, module);
    }
}

fn lower_callee(context: &mut Context, module: &mut Module, id: sema::FunctionId) -> Function {
    let source = &context.program.functions[id];
    let mut function = lower_function(context, module, id);
    if source.annotations.attributes.has(AttributeKind::NoInline) && context.root.entry_function != Some(id) {
        function.is_noinline = true;
        function.link_name = link_name(context, source);
    }
    function
}
