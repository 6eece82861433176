//! Lowers the code of one function.

mod availability;
mod barrier;
mod call;
mod expression;
mod flow;
mod handoff;
mod interpolant;
mod intrinsic;
mod statement;
mod statics;

pub use call::passing;
pub use expression::root_variable;
pub use interpolant::takes_input;
pub use statics::{constant_value, reach_statics_with_effects};

use crate::context::{Context, Pending};
use crate::value::{Emitter, Place, Reshape};
use availability::Site;
use flow::Flow;
use hlslc_ir::{Builder, Function, FunctionId, Module, Op, Terminator, TypeId, Value};
use hlslc_sema::{self as sema, Passing, Qualifiers, Storage, VariableId};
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
    traces: Vec<interpolant::Trace>,
    /// The shader's own call, while library code is being expanded in its place.
    library_call: Option<(Symbol, Span)>,
    /// How many calls and static initialisers are being lowered on the stack.
    depth: u32,
}

impl<'a, 'c> Body<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, module: &'a mut Module, function: Function) -> Self {
        let emit = Emitter(Builder::new(module, function));
        Self {
            context,
            emit,
            locals: FxHashMap::default(),
            hoisted: FxHashMap::default(),
            flow: Flow::default(),
            traces: Vec::new(),
            library_call: None,
            depth: 0,
        }
    }

    pub fn finish(mut self, result: Value) -> Function {
        if !self.flow.has_ended {
            self.emit.terminate(Terminator::Return(result));
        }
        self.emit.0.function
    }

    pub fn ty(&mut self, ty: sema::TypeId) -> TypeId {
        self.context.types.lower(&mut self.emit.module.types, ty)
    }

    /// Blames what follows on `span`, unless that is in the library.
    fn at(&mut self, span: Span) {
        self.emit.span = self.library_call.map_or(span, |(_, call)| call);
    }

    /// The call of the library function `name` that is being lowered.
    fn site(&mut self, name: Symbol) -> Site<'_, 'c, 'a> {
        Site { name: self.library_call.map_or(name, |(outer, _)| outer), context: self.context, emit: &self.emit }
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
        if qualifiers.contains(Qualifiers::GLOBALLY_COHERENT)
            && let Some(&[index]) = self.emit.function.operands_if(Op::FromHeap, value)
        {
            let ty = self.emit.type_of(value);
            return self.emit.emit_with(Op::FromHeap, ty, 1, &[index]);
        }
        if qualifiers.contains(Qualifiers::PRECISE) { self.emit.precise(value) } else { value }
    }

    /// A variable that starts with `value`.
    fn local_place(&mut self, id: VariableId, value: Value) -> Place {
        let variable = &self.context.program.variables[id];
        let value = self.held(variable.annotations.qualifiers, value);
        if variable.is_modified { Place::Pointer(self.emit.spill(value)) } else { Place::Value(value) }
    }
}

/// A place in the module for a function that is lowered later.
pub fn reserve_function(module: &mut Module, name: Symbol, span: Span) -> FunctionId {
    module.functions.push(Function::new(name, span, TypeId::VOID))
}

/// Lowers a function as it is called from others: what is not an `in` parameter is a pointer.
pub fn lower_function(context: &mut Context, module: &mut Module, id: sema::FunctionId) -> Function {
    let program = context.program;
    let source = &program.functions[id];
    let result = context.types.lower(&mut module.types, source.result);
    let mut body = Body::new(context, module, Function::new(source.name, source.span, result));
    body.emit.function.reserve(USUAL_INSTRUCTIONS);
    body.locals.reserve(USUAL_LOCALS);
    for &id in &source.parameters {
        let variable = &program.variables[id];
        let is_value = variable.storage == Storage::Parameter(Passing::In);
        let ty = body.ty(variable.ty);
        let ty = if is_value { ty } else { body.emit.module.types.pointer(ty) };
        let parameter = body.emit.parameter(ty);
        body.emit.function.parameters.push(parameter);
        let place = if is_value { body.local_place(id, parameter.into()) } else { Place::Pointer(parameter.into()) };
        body.locals.insert(id, place);
    }
    body.flow.result_qualifiers = source.annotations.qualifiers;
    body.statement(source.body.expect("only defined functions are lowered"));
    let result = body.emit.undefined(result);
    body.finish(result)
}

/// Lowers all that the current root reaches, and starts the root with the initialisers of the statics among that.
pub fn complete_root(context: &mut Context, module: &mut Module, mut root: Function) {
    let mut initializers = Vec::new();
    while let Some(pending) = context.root.pending.pop() {
        match pending {
            Pending::Function(source, id) => module.functions[id] = lower_function(context, module, source),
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
}
