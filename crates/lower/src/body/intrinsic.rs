//! Calls of library functions that are aliases of ops.
//!
//! The arguments fill the op's operands in order, or in the order that the declaration's `operands` attribute gives. If
//! the declaration has a body too, that is lowered as the op's fallback.

use super::call::passing;
use super::{Body, handoff};
use crate::error::Error;
use crate::types::{has_resources, stored_order};
use crate::value::Place;
use hlslc_ir::{
    Family, Kind, LOADED_MATRICES, MatrixOrder, Op, ResourceKind, Scalar, Shape, SourceScopeKind, Type, TypeId, Value,
    Values,
};
use hlslc_sema::{self as sema, AttributeKind, ExprId, FunctionId, Passing};
use hlslc_source::Span;
use smallvec::SmallVec;

type Operands = SmallVec<[Value; 12]>;

/// An argument that gets a value from the op.
struct Output {
    argument: ExprId,
    place: Place,
    /// The parameter's.
    ty: TypeId,
}

/// A call's evaluated arguments.
#[derive(Default)]
struct Arguments {
    inputs: Operands,
    outputs: SmallVec<[Output; 1]>,
    /// An argument that comes back in the global through which the op has handed it to another shader.
    payload: Option<(Output, Value)>,
    /// Of a matrix that goes to a byte-address buffer.
    order: MatrixOrder,
}

impl Body<'_, '_> {
    pub(super) fn call_alias(&mut self, op: Op, id: FunctionId, arguments: &[ExprId], span: Span) -> Value {
        let function = &self.context.program.functions[id];
        let arguments = self.alias_arguments(op, function, arguments);
        self.at(span);
        if op.is_component_wise() {
            return self.apply_alias(op, id, arguments);
        }
        // Other ops may turn out to be unavailable, and the message should name what the shader called.
        self.in_scope(SourceScopeKind::Intrinsic(function.name), |body| body.apply_alias(op, id, arguments))
    }

    fn alias_arguments(&mut self, op: Op, function: &sema::Function, exprs: &[ExprId]) -> Arguments {
        let order = stored_order(self.context.program, function, exprs, self.context.options.matrix_order);
        let mut arguments = Arguments { order, ..Arguments::default() };
        for (&parameter, &argument) in function.parameters.iter().zip(exprs) {
            let parameter = &self.context.program.variables[parameter];
            let ty = self.ty(parameter.ty);
            let operand = op.operands().and_then(|operands| operands.get(arguments.inputs.len()));
            match (passing(parameter), operand.map(|operand| operand.kind)) {
                (Passing::Out, _) => arguments.outputs.push(Output { argument, place: self.place(argument), ty }),
                (passing, Some(Kind::Payload)) => {
                    let place = self.place(argument);
                    let pointer = handoff::payload(self.context, &mut self.emit, op, &place);
                    arguments.inputs.push(pointer);
                    if passing != Passing::In {
                        arguments.payload = Some((Output { argument, place, ty }, pointer));
                    }
                }
                // A `RayDesc` stands for its members.
                (Passing::In, Some(Kind::F32x3)) if matches!(self.emit.module.types[ty], Type::Struct(_)) => {
                    let ray = self.value(argument);
                    arguments.inputs.extend(self.emit.parts(ray));
                }
                (Passing::In, _) => arguments.inputs.push(self.value(argument)),
                (Passing::Reference | Passing::InOut, _) => arguments.inputs.push(self.reference(op, argument)),
            }
        }
        arguments
    }

    /// A pointer to an atomic's destination or to a ray query.
    fn reference(&mut self, op: Op, argument: ExprId) -> Value {
        let place = self.place(argument);
        match place {
            Place::Pointer(pointer) => return pointer,
            Place::Texel(texel) => return texel.pointer(&mut self.emit),
            _ if op.family() == Family::Atomic => self.context.fail(self.emit.span, Error::NotAtomic),
            _ => {}
        }
        let value = place.load(&mut self.emit);
        self.emit.spill(value)
    }

    fn apply_alias(&mut self, op: Op, id: FunctionId, arguments: Arguments) -> Value {
        let Arguments { mut inputs, outputs, payload, order } = arguments;
        let function = &self.context.program.functions[id];
        let ty = self.ty(function.result);
        if matches!(op, Op::EmitVertex | Op::EndPrimitive) {
            handoff::use_stream(self, op, function, inputs[0], inputs.get(1).copied());
            return Value::ABSENT;
        }
        if matches!(op.family(), Family::Memory | Family::Atomic) {
            self.form_pointer(op, &mut inputs, ty, order);
        }
        let operands = self.operands(op, function, inputs);

        // With `out` parameters, the op gives a struct of the result and those, or the one lone value.
        let mut types: SmallVec<[TypeId; 4]> = (ty != TypeId::VOID).then_some(ty).into_iter().collect();
        types.extend(outputs.iter().map(|output| output.ty));
        let whole_type = match *types {
            [] if op.family() == Family::Atomic => self.emit.pointee(operands[0]),
            [] => TypeId::VOID,
            [only] => only,
            _ => self.context.types.tuple(&mut self.emit.module.types, &types),
        };
        let whole = match function.body {
            Some(_) => self.apply_with_fallback(op, id, whole_type, &operands),
            None => self.apply_op(op, whole_type, &operands),
        };
        let parts = if types.len() > 1 { self.emit.parts(whole) } else { Values::from_elem(whole, 1) };
        for (output, &value) in outputs.iter().zip(&parts[usize::from(ty != TypeId::VOID)..]) {
            self.copy_out(output.argument, &output.place, value);
        }
        if let Some((output, pointer)) = payload {
            let value = self.emit.load(pointer);
            self.copy_out(output.argument, &output.place, value);
        }
        if ty == TypeId::VOID { Value::ABSENT } else { parts[0] }
    }

    /// Replaces a buffer and a position in it, or a device address and its alignment, with a pointer.
    fn form_pointer(&mut self, op: Op, inputs: &mut Operands, result: TypeId, order: MatrixOrder) {
        let first = inputs[0];
        let place = match self.emit.shape(first) {
            Type::Pointer(_) => return,
            Type::Resource(_) => inputs.remove(1),
            _ if op.operands().is_some_and(|operands| inputs.len() > operands.len()) => inputs.remove(inputs.len() - 1),
            _ => Value::ABSENT,
        };
        let ty = if inputs.len() == 1 { result } else { self.emit.type_of(inputs[inputs.len() - 1]) };
        if has_resources(&self.emit.module.types, ty) {
            self.context.fail(self.emit.span, Error::Rule("a resource", "cannot be kept in a buffer"));
        }
        let pointer = self.emit.module.types.pointer(ty);
        inputs[0] = match self.emit.shape(first) {
            Type::Resource(buffer) if buffer.kind.shape() == Shape::StructuredBuffer => {
                let is_load_method =
                    matches!(op, Op::Load | Op::LoadWithStatus) && buffer.kind != ResourceKind::ConsumeStructuredBuffer;
                let is_matrix = matches!(self.emit.module.types[ty], Type::Matrix { .. });
                let contents = self.emit.contents(first);
                if let Some(contents) = contents.as_inst().filter(|_| is_load_method && is_matrix) {
                    self.emit.function.insts[contents].immediate = LOADED_MATRICES;
                }
                self.emit.access(contents, place)
            }
            Type::Resource(_) => {
                self.emit.emit_with(Op::BufferAt, pointer, (order == MatrixOrder::RowMajor).into(), &[first, place])
            }
            _ => self.emit.emit(Op::AddressAt, pointer, &[first, place]),
        };
    }

    /// Puts each input in its operand. The others are absent.
    fn operands(&self, op: Op, function: &sema::Function, mut inputs: Operands) -> Operands {
        let declared = op.operands().expect("an alias has fixed operands");
        let Some(order) = function.annotations.attributes.get(AttributeKind::Operands).and_then(|it| it.text(0)) else {
            inputs.resize(declared.len(), Value::ABSENT);
            return inputs;
        };
        let mut operands = Operands::from_elem(Value::ABSENT, declared.len());
        for (name, input) in self.context.names.name(order).split(", ").zip(inputs) {
            let position = declared.iter().position(|operand| operand.name == name);
            operands[position.expect("`operands` names operands of the op")] = input;
        }
        operands
    }

    /// A fallback is made for the declaration's own types, so the op takes even a matrix whole.
    fn apply_with_fallback(&mut self, op: Op, id: FunctionId, ty: TypeId, operands: &[Value]) -> Value {
        let first = self.emit.type_of(operands[0]);
        if self.emit.module.fallbacks.get(op, first, ty).is_none() {
            let fallback = self.callee(id);
            self.emit.module.fallbacks.insert(op, first, ty, fallback);
        }
        self.emit.emit(op, ty, operands)
    }

    /// Emits the op, in the shapes that the op table allows.
    fn apply_op(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let emit = &mut self.emit;
        match (op, operands) {
            (Op::Dot, &[x, y]) if emit.type_of(x) == ty => emit.emit(Op::Multiply, ty, &[x, y]),
            (Op::Select, &[condition, then, otherwise]) => emit.select(condition, then, otherwise),
            (Op::Any | Op::All, &[x]) => {
                let bools = emit.convert(x, Scalar::Bool);
                let joined = emit.join_rows(if op == Op::Any { Op::Or } else { Op::And }, bools, |_, row| row);
                if emit.type_of(joined) == ty { joined } else { emit.emit(op, ty, &[joined]) }
            }
            // The overload for a resource also takes flags that are not plain `uint`s.
            (Op::ResourceBarrier, &[memory, semantics]) if matches!(emit.shape(memory), Type::Scalar(_)) => {
                let memory = emit.convert(memory, Scalar::U32);
                emit.emit(Op::MemoryTypeBarrier, ty, &[memory, semantics])
            }
            (Op::WaveMatch, &[x]) => emit.join_rows(Op::And, x, |emit, row| emit.emit(Op::WaveMatch, ty, &[row])),
            (Op::QueryStart, &[query, _, flags, ..]) => {
                let Type::Resource(object) = emit.module.types[emit.pointee(query)] else { unreachable!("a query") };
                let fixed = emit.u32(object.parameter & 0xffff);
                let mut operands = Values::from(operands);
                operands[2] = emit.apply(Op::Or, &[flags, fixed]);
                emit.emit(Op::QueryStart, ty, &operands)
            }
            _ if matches!(op.family(), Family::Memory | Family::RayState | Family::Geometry) => {
                emit.emit(op, ty, operands)
            }
            _ => emit.map(op, ty, operands),
        }
    }
}
