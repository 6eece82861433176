//! Calls of library functions that are aliases of ops.

use super::Body;
use super::barrier::{self, Ordered};
use super::call::passing;
use super::interpolant::{Interpolant, takes_input};
use crate::error::Error;
use crate::types::has_resources;
use crate::value::{self, Place};
use hlslc_ir::{
    Constant, Family, Global, Hint, MatrixOrder, Op, RayData, Scalar, Shape, Stage, Storage, Target, Type, TypeId,
    Value, Values,
};
use hlslc_sema::{self as sema, Argument, AttributeKind, ExprId, Passing};
use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;

/// A call's evaluated arguments.
struct Call<'p> {
    op: Op,
    function: &'p sema::Function,
    /// By the name of their parameters.
    inputs: SmallVec<[(Symbol, Value); 8]>,
    /// An argument, its place and its parameter's type.
    outputs: SmallVec<[(ExprId, Place, TypeId); 1]>,
}

impl Body<'_, '_> {
    /// Makes `error` count if the `op` that is about to be emitted survives optimisation.
    pub(super) fn restrict(&mut self, op: Op, error: Error) {
        let span = self.emit.span;
        self.context.restrictions.insert((op, span), error.at(span));
    }

    pub(super) fn require_model_if_used(&mut self, op: Op, minor: u8, what: &str) {
        if let Some(error) = self.context.lacks_model(minor, what) {
            self.restrict(op, error);
        }
    }

    pub(super) fn require_op(&mut self, op: Op, what: &str) {
        if !op.exists_on(self.context.options.target) {
            let only = if self.context.is_dxil() { Target::Spirv } else { Target::Dxil };
            self.context.fail(self.emit.span, Error::WrongTarget { what: what.into(), only });
        }
    }

    /// The name that the shader called.
    fn called_name(&self, function: &sema::Function) -> &str {
        self.context.names.name(self.library_call.map_or(function.name, |(name, _)| name))
    }

    /// Why a library function's attributes forbid calling it here, if they do.
    pub(super) fn unavailable(&self, function: &sema::Function) -> Option<Error> {
        let (context, what) = (&*self.context, self.called_name(function));
        let names = |attribute: &sema::Attribute, wanted: &str| {
            let is_wanted =
                |argument: &_| matches!(*argument, Argument::Text(name) if context.names.name(name) == wanted);
            attribute.arguments.iter().any(is_wanted)
        };
        function.annotations.attributes.0.iter().find_map(|attribute| match attribute.kind {
            AttributeKind::Stages => {
                let stage = context.root.stage.filter(|stage| !names(attribute, stage.name()))?;
                Some(Error::WrongStage { what: what.into(), stage })
            }
            AttributeKind::Model => context.lacks_model(attribute.integer(1)? as u8, what),
            AttributeKind::OnlyOn => {
                let only = if names(attribute, "spirv") { Target::Spirv } else { Target::Dxil };
                (only != context.options.target).then(|| Error::WrongTarget { what: what.into(), only })
            }
            _ => None,
        })
    }

    /// The model that an op needs for its stage or its types, which its declaration cannot say.
    fn implied_model(&self, call: &Call) -> Option<u8> {
        let takes_derivatives = matches!(call.op.family(), Family::Image | Family::Pixel)
            && call.op.effects() == hlslc_ir::Effects::Convergent
            && call.op != Op::IsHelperLane;
        let is_wide =
            |&(_, value): &(_, Value)| matches!(self.emit.shape(value), Type::Scalar(Scalar::I64 | Scalar::U64));
        let is_wide_atomic = call.op.family() == Family::Atomic && call.inputs.last().is_some_and(is_wide);
        let has_quads = self.context.root.stage.is_none_or(|stage| stage == Stage::Pixel);
        let filters_integers = matches!(call.op, Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero)
            && matches!(self.emit.shape(call.inputs[0].1), Type::Resource(texture)
                if self.emit.module.types.scalar_of(texture.element).is_some_and(Scalar::is_integer));
        filters_integers.then_some(7).or(((takes_derivatives && !has_quads) || is_wide_atomic).then_some(6))
    }

    pub(super) fn call_alias(&mut self, op: Op, function: &sema::Function, arguments: &[ExprId], span: Span) -> Value {
        let mut call = Call { op, function, inputs: SmallVec::new(), outputs: SmallVec::new() };
        let mut payload = None;
        for (position, (&parameter, &argument)) in function.parameters.iter().zip(arguments).enumerate() {
            let parameter = &self.context.program.variables[parameter];
            let is_payload =
                op.operands().and_then(|slots| slots.get(position)).is_some_and(|slot| slot.name == "payload");
            let value = match passing(parameter) {
                _ if is_payload => {
                    let place = self.place(argument);
                    let pointer = self.payload(op, &place);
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
        self.check_availability(&call);
        let result = self.apply_call(call);
        if let Some((argument, place, pointer)) = payload {
            let value = self.emit.load(pointer);
            self.copy_out(argument, &place, value);
        }
        result
    }

    fn check_availability(&mut self, call: &Call) {
        let implied = || self.context.lacks_model(self.implied_model(call)?, self.called_name(call.function));
        match self.unavailable(call.function).or_else(implied) {
            Some(error @ Error::WrongTarget { .. }) => self.context.fail(self.emit.span, error),
            // Even a hit object that is never used has a type that other stages lack.
            Some(error) if call.op.family() == Family::HitObject => self.context.fail(self.emit.span, error),
            Some(error) => self.restrict(call.op, error),
            None => {}
        }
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

    /// A pointer to a global that holds what is in `place`, for `op` to hand to another shader.
    fn payload(&mut self, op: Op, place: &Place) -> Value {
        if op == Op::DispatchMesh
            && let &Place::Pointer(pointer) = place
            && let Some(&Constant::Address(global)) = self.emit.module.constants.get(pointer)
            && let storage @ (Storage::Workgroup | Storage::MeshPayload) =
                &mut self.emit.0.module.globals[global].storage
        {
            if !self.context.is_dxil() {
                *storage = Storage::MeshPayload;
            }
            return pointer;
        }
        let (value, span) = (place.load(&mut self.emit), self.emit.span);
        let (ty, name) = (self.emit.type_of(value), self.context.names.intern("payload"));
        let globals = &mut self.emit.module.globals;
        let mut add = |storage| globals.push(Global { name, span, ty, order: MatrixOrder::default(), storage });
        let kind = match op {
            Op::TraceRay | Op::HitTrace | Op::HitInvoke => Some(RayData::OutgoingPayload),
            Op::CallShader => Some(RayData::OutgoingCallable),
            Op::ReportHit | Op::HitFromQuery | Op::HitAttributes => Some(RayData::ReportedAttributes),
            _ => None,
        };
        let global = match kind {
            Some(kind) => *self.context.root.ray_data.entry((kind, ty)).or_insert_with(|| add(Storage::Ray(kind))),
            None => add(Storage::MeshPayload),
        };
        let pointer = self.emit.module.address(global);
        self.emit.store(pointer, value);
        pointer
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
                let is_row_major = self.context.options.matrix_order == MatrixOrder::RowMajor;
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
            return self.use_stream(&call);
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
                let mut interpolant = Interpolant { emit, op, detail: operands.get(1).copied(), interpolated: None };
                let evaluated = interpolant.evaluate(input, &[]);
                if let Some(span) = interpolant.interpolated.filter(|_| op == Op::AttributeAtVertex) {
                    self.context
                        .fail(span, Error::Rule("an input that is read at a vertex", "must be 'nointerpolation'"));
                }
                evaluated.unwrap_or_else(|| {
                    self.context.fail(self.emit.span, Error::NotAnInput(self.context.name(call.function.name)));
                    input
                })
            }
            (Op::Partitioning, []) => emit.u32(self.context.root.partitioning.map_or(0, |mode| mode as u32)),
            (op @ (Op::MemoryTypeBarrier | Op::ResourceBarrier), &[memory, semantics]) => {
                let ordered = match emit.shape(memory) {
                    Type::Resource(resource) => Some(Ordered::Resource(resource.kind)),
                    _ => emit.bits(memory).map(Ordered::Memory),
                };
                let (root, model) = (&self.context.root, self.context.options.profile.model);
                if let Some(error) =
                    ordered.zip(emit.bits(semantics)).and_then(|(it, how)| barrier::check(root, model, it, how))
                {
                    self.context.fail(emit.span, error);
                }
                match emit.shape(memory) {
                    Type::Resource(_) => emit.emit(op, ty, operands),
                    _ => emit.emit(Op::MemoryTypeBarrier, ty, operands),
                }
            }
            (op, _) if matches!(op.family(), Family::Memory | Family::RayState) => emit.emit(op, ty, operands),
            (op, _) => emit.map(op, ty, operands),
        }
    }

    /// `Append` or `RestartStrip`. A stream is its number, which is a constant once the optimiser has inlined.
    fn use_stream(&mut self, call: &Call) -> Value {
        let program = self.context.program;
        let sema::Type::Object(stream) = program.types[program.variables[call.function.parameters[0]].ty] else {
            unreachable!("a stream's method is called on a stream")
        };
        let vertex_type = self.ty(stream.element);
        let streams = (0..).zip(self.context.root.streams.clone());
        let streams: Vec<_> = streams.filter(|(_, (ty, _))| *ty == vertex_type).collect();
        if streams.is_empty() {
            self.context.fail(self.emit.span, Error::NoStream);
        }
        for (number, (_, outputs)) in &streams {
            let operands = [call.inputs[0].1, self.emit.u32(*number)];
            let is_this = match streams.len() {
                1 => self.emit.module.constants.bool(true),
                _ => self.emit.map(Op::Equal, TypeId::BOOL, &operands),
            };
            self.branch(is_this, TypeId::VOID, Hint::None, |body, is_this| {
                if is_this {
                    if let Some(&(_, vertex)) = call.inputs.get(1) {
                        outputs.place(&mut body.emit, Values::new()).store(&mut body.emit, vertex);
                    }
                    body.emit.emit_with(call.op, TypeId::VOID, *number, &[]);
                }
                Value::ABSENT
            });
        }
        Value::ABSENT
    }
}
