//! Calls of library functions that are aliases of ops.

use super::Body;
use super::call::passing;
use super::interpolant::{Interpolant, takes_input};
use super::{barrier, handoff};
use crate::error::Error;
use crate::types::{has_resources, stored_order};
use crate::value::{self, Place};
use hlslc_ir::{Family, MatrixOrder, Op, Scalar, Shape, Storage, Type, TypeId, Value, Values};
use hlslc_sema::{self as sema, ExprId, Passing};
use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;

/// A call's evaluated arguments.
struct Call<'p> {
    op: Op,
    function: &'p sema::Function,
    /// Of a matrix that goes to a byte-address buffer.
    order: MatrixOrder,
    /// By the name of their parameters.
    inputs: SmallVec<[(Symbol, Value); 8]>,
    /// An argument, its place and its parameter's type.
    outputs: SmallVec<[(ExprId, Place, TypeId); 1]>,
}

impl Body<'_, '_> {
    pub(super) fn call_alias(&mut self, op: Op, function: &sema::Function, arguments: &[ExprId], span: Span) -> Value {
        let order = stored_order(self.context.program, function, arguments, self.context.options.matrix_order);
        let mut call = Call { op, function, order, inputs: SmallVec::new(), outputs: SmallVec::new() };
        let mut payload = None;
        for (position, (&parameter, &argument)) in function.parameters.iter().zip(arguments).enumerate() {
            let parameter = &self.context.program.variables[parameter];
            let is_payload =
                op.operands().and_then(|slots| slots.get(position)).is_some_and(|slot| slot.name == "payload");
            let value = match passing(parameter) {
                _ if is_payload => {
                    let place = self.place(argument);
                    let pointer = handoff::payload(self.context, &mut self.emit, op, &place);
                    payload = (passing(parameter) != Passing::In).then_some((argument, place, pointer));
                    pointer
                }
                Passing::In => self.value(argument),
                Passing::Reference | Passing::InOut => self.reference(op, argument),
                Passing::Out => {
                    call.outputs.push((argument, self.place(argument), self.ty(parameter.ty)));
                    continue;
                }
            };
            call.inputs.push((parameter.name, value));
        }
        self.at(span);
        let inputs: Values = call.inputs.iter().map(|&(_, value)| value).collect();
        self.site(function.name).check_alias(function, op, &inputs);
        let result = self.apply_call(call);
        if let Some((argument, place, pointer)) = payload {
            let value = self.emit.load(pointer);
            self.copy_out(argument, &place, value);
        }
        result
    }

    /// A pointer to an atomic's destination or to a ray query.
    fn reference(&mut self, op: Op, argument: ExprId) -> Value {
        let (place, is_atomic) = (self.place(argument), op.family() == Family::Atomic);
        match place {
            Place::Pointer(pointer) if !is_atomic || self.is_shared(pointer) => return pointer,
            Place::Texel(texel) => return texel.pointer(&mut self.emit),
            _ if is_atomic => self.context.fail(self.emit.span, Error::NotAtomic),
            _ => self.context.fail(self.emit.span, Error::Unsupported("a ray query that is not in a variable")),
        }
        let value = place.load(&mut self.emit);
        self.emit.spill(value)
    }

    fn is_shared(&self, pointer: Value) -> bool {
        match self.emit.storage_of(pointer) {
            Some(storage) => matches!(storage, Storage::Workgroup | Storage::MeshPayload),
            None => self.emit.function.operands_if(Op::Variable, self.emit.function.root_of(pointer)).is_none(),
        }
    }

    fn take_input(&self, call: &mut Call, name: &str) -> Option<Value> {
        let position = call.inputs.iter().position(|&(parameter, _)| self.context.names.name(parameter) == name)?;
        Some(call.inputs.remove(position).1)
    }

    /// Replaces a buffer and a position in it, or a device address, with a pointer.
    fn form_pointer(&mut self, call: &mut Call, result: TypeId) {
        let (name, first) = call.inputs[0];
        let alignment = self.take_input(call, "alignment").unwrap_or(Value::ABSENT);
        let gives_value = matches!(call.op, Op::Load | Op::LoadWithStatus);
        let ty = if gives_value { result } else { self.emit.type_of(call.inputs[call.inputs.len() - 1].1) };
        if has_resources(&self.emit.module.types, ty) {
            self.context.fail(self.emit.span, Error::Rule("a resource", "cannot be kept in a buffer"));
        }
        let ty = self.emit.module.types.pointer(ty);
        let pointer = match self.emit.shape(first) {
            Type::Pointer(_) => first,
            Type::Resource(buffer) if buffer.kind.shape() == Shape::StructuredBuffer => {
                let contents = self.emit.contents(first);
                self.emit.access(contents, call.inputs.remove(1).1)
            }
            Type::Resource(_) => {
                let is_row_major = call.order == MatrixOrder::RowMajor;
                self.emit.emit_with(Op::BufferAt, ty, is_row_major.into(), &[first, call.inputs.remove(1).1])
            }
            _ => {
                if alignment.present().is_some_and(|it| self.emit.bits(it).is_none_or(|bits| !bits.is_power_of_two())) {
                    self.context.fail(self.emit.span, Error::Rule("an alignment", "must be a constant power of two"));
                }
                self.emit.emit(Op::AddressAt, ty, &[first, alignment])
            }
        };
        call.inputs[0] = (name, pointer);
    }

    /// Puts each input in the operand of its name, and the others in the operands that are left, in order.
    fn operands(&self, call: &Call) -> SmallVec<[Value; 12]> {
        let slots = call.op.operands().expect("an alias has fixed operands");
        let mut operands = SmallVec::from_elem(Value::ABSENT, slots.len());
        let mut unnamed = Values::new();
        for &(name, value) in &call.inputs {
            let name = self.context.names.name(name);
            match slots.iter().position(|slot| slot.name == name) {
                Some(position) => operands[position] = value,
                None => unnamed.push(value),
            }
        }
        let free = operands.iter_mut().filter(|operand: &&mut Value| operand.present().is_none());
        free.zip(unnamed).for_each(|(operand, value)| *operand = value);
        operands
    }

    fn apply_call(&mut self, mut call: Call) -> Value {
        let (op, ty) = (call.op, self.ty(call.function.result));
        if matches!(op.family(), Family::Memory | Family::Atomic) {
            self.form_pointer(&mut call, ty);
        } else if matches!(op, Op::EmitVertex | Op::EndPrimitive) {
            let vertex = call.inputs.get(1).map(|&(_, vertex)| vertex);
            handoff::use_stream(self, op, call.function, call.inputs[0].1, vertex);
            return Value::ABSENT;
        }
        let operands = self.operands(&call);
        let mut types: SmallVec<[TypeId; 4]> = (ty != TypeId::VOID).then_some(ty).into_iter().collect();
        types.extend(call.outputs.iter().map(|&(_, _, ty)| ty));
        let whole_type = match *types {
            [] if op.family() == Family::Atomic => self.emit.pointee(operands[0]),
            [] => TypeId::VOID,
            [only] => only,
            _ => self.context.types.tuple(&mut self.emit.module.types, &types),
        };
        let whole = self.apply_op(&call, whole_type, &operands);
        let parts = if types.len() > 1 { self.emit.parts(whole) } else { Values::from_elem(whole, 1) };
        for ((argument, place, _), &value) in call.outputs.iter().zip(&parts[usize::from(ty != TypeId::VOID)..]) {
            self.copy_out(*argument, place, value);
        }
        if ty == TypeId::VOID { Value::ABSENT } else { parts[0] }
    }

    /// `pow(x, 2)`, which shaders rely on for a negative `x` too.
    pub(super) fn square(&mut self, x: Value, exponent: Value) -> Option<Value> {
        let (ty, two) = (self.emit.type_of(x), self.emit.scalar_of(x).from_f64(2.0));
        let is_two = exponent.as_constant().is_some() && exponent == self.emit.module.splat_constant(ty, two);
        is_two.then(|| self.emit.apply(Op::Multiply, &[x, x]))
    }

    /// Emits the op, or what stands for it with these operands.
    fn apply_op(&mut self, call: &Call, ty: TypeId, operands: &[Value]) -> Value {
        let (emit, target) = (&mut self.emit, self.context.options.target);
        match (call.op, operands) {
            (Op::MatrixMultiply, &[x, y]) => value::multiply(emit, target, ty, x, y),
            (Op::Transpose, &[x]) => value::transpose(emit, target, ty, x),
            (Op::Dot, &[x, y]) => value::dot(emit, x, y),
            (Op::Select, &[condition, then, otherwise]) => emit.select(condition, then, otherwise),
            (Op::Pow, &[x, y]) => self.square(x, y).unwrap_or_else(|| self.emit.map(Op::Pow, ty, operands)),
            (Op::Abs, &[x]) if emit.scalar_of(x).is_unsigned() => x,
            (Op::Bitcast, &[x]) if emit.type_of(x) == ty => x,
            (Op::Sign, &[x]) => {
                let is_unsigned = emit.scalar_of(x).is_unsigned();
                let sign = if is_unsigned { emit.convert(x, Scalar::Bool) } else { emit.apply(Op::Sign, &[x]) };
                emit.convert(sign, Scalar::I32)
            }
            (op @ (Op::Any | Op::All), &[x]) => {
                let bools = emit.convert(x, Scalar::Bool);
                let joined = emit.join_rows(if op == Op::Any { Op::Or } else { Op::And }, bools, |_, row| row);
                if emit.type_of(joined) == ty { joined } else { emit.emit(op, ty, &[joined]) }
            }
            (Op::WaveMatch, &[x]) => emit.join_rows(Op::And, x, |emit, row| emit.emit(Op::WaveMatch, ty, &[row])),
            (Op::QueryStart, &[query, _, flags, ..]) => {
                let Type::Resource(object) = emit.module.types[emit.pointee(query)] else { unreachable!("a query") };
                let (fixed, mut operands) = (emit.u32(object.parameter & 0xffff), Values::from(operands));
                operands[2] = emit.apply(Op::Or, &[flags, fixed]);
                emit.emit(Op::QueryStart, ty, &operands)
            }
            (op, &[input, ..]) if takes_input(op) => {
                let interpolant =
                    Interpolant::new(emit, &mut self.traces, call.function.name, op, operands.get(1).copied());
                interpolant.evaluate_checked(self.context, input)
            }
            (Op::Partitioning, []) => emit.u32(self.context.root.partitioning.map_or(0, |mode| mode as u32)),
            (Op::MemoryTypeBarrier | Op::ResourceBarrier, &[memory, semantics]) => {
                barrier::emit(self.context, emit, memory, semantics)
            }
            (op, _) if matches!(op.family(), Family::Memory | Family::RayState) => emit.emit(op, ty, operands),
            (op, _) => emit.map(op, ty, operands),
        }
    }
}
