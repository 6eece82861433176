//! Appends instructions to the LLVM module, and records the [facts](super::facts) that follow from them.
//!
//! The optimiser has numbered the IR's values, and knows nothing of the addresses, rows and conversions that the writer
//! adds. So those are numbered here: each is made once, and shared for as long as it is in sight.

use super::arguments::{Argument, Arguments, arguments};
use super::callees::{Callees, overload_names};
use super::facts::{Fact, Recorder, flags_of};
use super::trace::Tracer;
use crate::counters::Counter;
use crate::flags::ShaderFlags;
use crate::ops::{DxOp, Returns};
use crate::scalars::{register_bits, register_type};
use crate::shader::ResourceProperties;
use hlslc_bitcode::{BinaryOp, CastOp, Flags, Module, Predicate, TypeId, Value};
use hlslc_ir::{GlobalId, LinAlgMatrix, Profile, Scalar, Stage, Stages};
use hlslc_source::{Code as ErrorCode, Diagnostic, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub type Scalars = SmallVec<[Value; 16]>;

/// What a handle stands for.
#[derive(Clone, Copy)]
pub struct Handle {
    pub properties: ResourceProperties,
    /// Its place in `Shader::resources`. Absent if it is from a heap.
    pub resource: Option<u32>,
    /// Whether the validator can follow it to its resource, which it cannot into a library's array.
    pub is_traceable: bool,
    /// What it was made from, which is what passes between libraries.
    pub source: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Computation {
    Binary(BinaryOp, Value, Value),
    Compare(Predicate, Value, Value),
    Cast(CastOp, Value, TypeId),
    Extract(Value, u32),
    Element(Value, Value),
    Call(DxOp, TypeId, Value, Value),
    /// A component of a stage's input: its variable, row and column.
    Input(GlobalId, u32, u32),
    /// The bool that an integer was widened from.
    Truth(Value),
}

/// The IR instruction that is being written.
#[derive(Clone, Copy)]
pub struct Source {
    pub span: Span,
    pub is_precise: bool,
    /// What a library records of its operations: their stages, and their least minor version of shader model 6.
    pub availability: Option<(Stages, u8)>,
}

impl Source {
    pub fn at(span: Span) -> Self {
        Self { span, is_precise: false, availability: None }
    }
}

pub struct Code {
    pub llvm: Module,
    pub profile: Profile,
    pub has_16_bit_types: bool,
    /// Of the function that is being written. Absent in a library's plain function.
    pub stage: Option<Stage>,
    /// The components of `SV_DomainLocation`.
    pub domain_axes: u32,
    pub source: Source,
    pub handles: FxHashMap<Value, Handle>,
    /// The table that keeps a `break` inside its loop, once there is one.
    pub break_condition: Option<Value>,
    /// The types of the matrices that operations of linear algebra take or give.
    pub matrix_types: Vec<(TypeId, LinAlgMatrix)>,
    pub facts: Recorder,
    pub tracer: Tracer,
    /// The operations that were asked for on types that DXIL does not have them for.
    pub errors: Vec<Diagnostic>,
    callees: Callees,
    /// Results that are in sight, and the order in which they were made.
    shared: FxHashMap<Computation, Value>,
    shared_order: Vec<Computation>,
}

impl Code {
    pub fn new(profile: Profile, has_16_bit_types: bool) -> Self {
        let data_layout = match has_16_bit_types {
            true => "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64",
            false => "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64",
        };
        Self {
            llvm: Module::new("dxil-ms-dx", data_layout),
            profile,
            has_16_bit_types,
            stage: profile.stage,
            domain_axes: 0,
            source: Source::at(Span::NONE),
            handles: FxHashMap::default(),
            break_condition: None,
            matrix_types: Vec::new(),
            facts: Recorder::default(),
            tracer: Tracer::default(),
            errors: Vec::new(),
            callees: Callees::new(has_16_bit_types),
            shared: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            shared_order: Vec::with_capacity(56),
        }
    }

    pub fn has_model(&self, minor: u8) -> bool {
        self.profile.model.minor >= minor
    }

    pub fn is_library(&self) -> bool {
        self.profile.stage.is_none()
    }

    /// Blames the current instruction, once however many components it has.
    #[cold]
    pub fn error(&mut self, message: String) {
        if self.errors.iter().rev().take(8).all(|last| last.span != self.source.span) {
            self.errors.push(Diagnostic::error(self.source.span, message).with_code(ErrorCode::Target));
        }
    }

    /// An operation that has no overloads, or just one.
    pub fn op(&mut self, op: DxOp, arguments: &[Argument]) -> Value {
        let overload = match op.row().overloads {
            "i" => TypeId::I32,
            "f" => TypeId::FLOAT,
            "d" => TypeId::DOUBLE,
            "1" => TypeId::I1,
            _ => TypeId::VOID,
        };
        self.op_as(op, overload, arguments)
    }

    /// An operation whose overload is the type of its first argument.
    pub fn op_on(&mut self, op: DxOp, values: &[Value]) -> Value {
        self.op_as(op, self.llvm.type_of(values[0]), &Arguments::of(values))
    }

    pub fn op_as(&mut self, op: DxOp, overload: TypeId, arguments: &[Argument]) -> Value {
        let row = op.row();
        let component = self.llvm.types.scalar(overload);
        if let Some((letter, name)) = overload_names(component)
            && !row.overloads.contains(letter)
        {
            self.error(format!("DXIL has no {} operation on {name} values", row.name));
        }
        let mut values = SmallVec::<[Value; 20]>::new();
        values.extend(arguments.iter().map(|&argument| self.argument(argument)));
        let (callee, number) = self.callees.get(&mut self.llvm, op, overload, &values);
        values.insert(0, number);
        let call = self.llvm.call(callee, &values);

        for &value in values[1..].iter().chain([&call]) {
            self.facts.number(call, self.llvm.type_of(value));
        }
        // The validator does not see the doubles in a vector.
        if op != DxOp::Fma || self.llvm.type_of(call) == TypeId::DOUBLE {
            self.facts.flag(call, flags_of(op));
        }
        if let Some(counter) = Counter::of_operation(op) {
            self.facts.record(call, Fact::Count(counter, 1));
        }
        if let Some((stages, minor)) = self.source.availability {
            self.facts.record(call, Fact::Availability(stages, minor));
        }
        let is_exact =
            matches!(component, TypeId::FLOAT | TypeId::DOUBLE) || (component == TypeId::HALF && self.has_16_bit_types);
        if self.source.is_precise && is_exact && row.returns != Returns::Void {
            let node = self.llvm.md_i32_node(&[1]);
            self.llvm.attach(call, "dx.precise", node);
        }
        call
    }

    /// An operation whose result follows from one or two `values`. `rest` are constant arguments after those.
    pub fn shared_op(&mut self, op: DxOp, overload: TypeId, values: &[Value], rest: &[Argument]) -> Value {
        self.share(Computation::Call(op, overload, values[0], values[values.len() - 1]), |code| {
            let mut list = Arguments::of(values);
            list.extend(rest);
            code.op_as(op, overload, &list)
        })
    }

    fn argument(&mut self, argument: Argument) -> Value {
        match argument {
            Argument::Value(value) => value,
            Argument::I32(value) => self.llvm.i32(value),
            Argument::I8(value) => self.llvm.i8(value),
            Argument::Bool(value) => self.llvm.i1(value),
            Argument::Undefined(ty) => self.llvm.undef(ty),
        }
    }

    fn share(&mut self, computation: Computation, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(&value) = self.shared.get(&computation) {
            return value;
        }
        let value = make(self);
        self.shared.insert(computation, value);
        self.shared_order.push(computation);
        value
    }

    /// What is shared from here on goes out of sight at [`Code::leave_scope`].
    pub fn enter_scope(&self) -> usize {
        self.shared_order.len()
    }

    pub fn leave_scope(&mut self, scope: usize) {
        for computation in self.shared_order.drain(scope..) {
            self.shared.remove(&computation);
        }
    }

    /// A component of a stage's input, which never changes.
    pub fn input(&mut self, variable: GlobalId, row: u32, column: u32, load: impl FnOnce(&mut Self) -> Value) -> Value {
        self.share(Computation::Input(variable, row, column), load)
    }

    /// Records the type of `number` for an instruction that takes or gives it, and passes the instruction on.
    pub fn using(&mut self, number: Value, instruction: Value) -> Value {
        self.facts.number(instruction, self.llvm.type_of(number));
        instruction
    }

    /// The flags of float arithmetic, or none if `operand` is an integer.
    fn flags_for(&self, operand: Value) -> Flags {
        let component = self.llvm.types.scalar(self.llvm.type_of(operand));
        let is_float = matches!(component, TypeId::HALF | TypeId::FLOAT | TypeId::DOUBLE);
        if is_float && !self.source.is_precise { Flags::FAST } else { Flags::NONE }
    }

    /// Arithmetic of the IR, which needs no numbering.
    pub fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let result = self.llvm.binary(op, left, right, self.flags_for(left));
        if op == BinaryOp::FDiv && self.llvm.type_of(left) == TypeId::DOUBLE {
            self.facts.flag(result, ShaderFlags::DOUBLE_EXTENSIONS);
        }
        self.using(left, result)
    }

    /// Integer arithmetic.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.share(Computation::Binary(op, left, right), |code| code.arithmetic(op, left, right))
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.llvm.scalar(self.llvm.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let make = |code: &mut Self| {
            let result = code.llvm.compare(predicate, left, right, code.flags_for(left));
            code.using(left, result)
        };
        match predicate {
            Predicate::Eq | Predicate::Ne => self.share(Computation::Compare(predicate, left, right), make),
            _ => make(self),
        }
    }

    /// Compares a number with a constant.
    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.llvm.scalar(self.llvm.type_of(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let result = self.llvm.select(condition, then, otherwise);
        self.using(result, result)
    }

    pub fn phi(&mut self, ty: TypeId) -> Value {
        let result = self.llvm.phi(ty);
        self.using(result, result)
    }

    pub fn load(&mut self, address: Value, align: u32) -> Value {
        let result = self.llvm.load(address, align);
        self.using(result, result)
    }

    pub fn store(&mut self, address: Value, value: Value, align: u32) -> Value {
        let store = self.llvm.store(address, value, align);
        self.using(value, store)
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        let from = self.llvm.type_of(value);
        if from == to {
            return value;
        }
        if let (CastOp::ZExt | CastOp::Trunc | CastOp::Bitcast, Some(bits)) = (op, self.llvm.constant_bits(value)) {
            return self.llvm.scalar(to, bits);
        }
        self.share(Computation::Cast(op, value, to), |code| {
            let result = code.llvm.cast(op, value, to);
            let changes_kind = matches!(op, CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi);
            if changes_kind && (from == TypeId::DOUBLE || to == TypeId::DOUBLE) {
                code.facts.flag(result, ShaderFlags::DOUBLE_EXTENSIONS);
            }
            if op == CastOp::ZExt && from == TypeId::I1 {
                code.share(Computation::Truth(result), |_| value);
            }
            code.facts.number(result, from);
            code.using(result, result)
        })
    }

    /// A member of a result that nothing else reads.
    pub fn member(&mut self, aggregate: Value, index: u32) -> Value {
        let result = self.llvm.extract_value(aggregate, index);
        self.using(result, result)
    }

    /// The first `count` members of such a result.
    pub fn members(&mut self, aggregate: Value, count: u32) -> Scalars {
        (0..count).map(|index| self.member(aggregate, index)).collect()
    }

    pub fn shared_member(&mut self, aggregate: Value, index: u32) -> Value {
        self.share(Computation::Extract(aggregate, index), |code| code.member(aggregate, index))
    }

    /// A vector of type `ty`.
    pub fn vector(&mut self, ty: TypeId, components: &[Value]) -> Value {
        let llvm = &mut self.llvm;
        if components.iter().all(|&component| llvm.is_constant(component)) {
            return llvm.aggregate(ty, components);
        }
        let mut vector = llvm.undef(ty);
        for (&component, at) in components.iter().zip(0..) {
            let at = llvm.i32(at);
            vector = llvm.insert_element(vector, component, at);
        }
        vector
    }

    pub fn components(&mut self, vector: Value, count: u32) -> Scalars {
        let component = |at| {
            let at = self.llvm.i32(at);
            self.llvm.extract_element(vector, at)
        };
        (0..count).map(component).collect()
    }

    /// The address of an array's element.
    pub fn element(&mut self, array: Value, index: Value) -> Value {
        self.share(Computation::Element(array, index), |code| {
            let zero = code.llvm.i32(0);
            code.llvm.element_pointer(array, &[zero, index], true)
        })
    }

    pub fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let widens = register_bits(to) > register_bits(from);
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, _) if to == Scalar::Bool => return self.compare_with(Predicate::FUne, value, 0),
            (false, _) if to == Scalar::Bool => {
                let known = self.shared.get(&Computation::Truth(value)).copied();
                return known.unwrap_or_else(|| self.compare_with(Predicate::Ne, value, 0));
            }
            (true, true) if widens => CastOp::FpExt,
            (true, true) => CastOp::FpTrunc,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (false, false) if widens && from.is_signed() => CastOp::SExt,
            (false, false) if widens => CastOp::ZExt,
            (false, false) => CastOp::Trunc,
        };
        let to = self.shaped_like(to, value);
        self.cast(op, value, to)
    }

    /// The type of a `scalar`, or of a vector of them if `model` is a vector.
    #[inline]
    pub fn shaped_like(&mut self, scalar: Scalar, model: Value) -> TypeId {
        self.llvm.types.shaped_like(register_type(scalar), self.llvm.type_of(model))
    }

    /// A 64-bit value as its low and high words.
    pub fn split(&mut self, value: Value) -> [Value; 2] {
        if let Some(bits) = self.llvm.constant_bits(value) {
            return [bits as u32, (bits >> 32) as u32].map(|word| self.llvm.i32(word));
        }
        if self.llvm.type_of(value) == TypeId::DOUBLE {
            let halves = self.shared_op(DxOp::SplitDouble, TypeId::DOUBLE, &[value], &[]);
            return [0, 1].map(|half| self.shared_member(halves, half));
        }
        let high = self.binary_with(BinaryOp::LShr, value, 32);
        [value, high].map(|word| self.cast(CastOp::Trunc, word, TypeId::I32))
    }

    /// The reverse of [`Code::split`].
    pub fn join(&mut self, low: Value, high: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::F64 {
            return self.op(DxOp::MakeDouble, arguments![low, high]);
        }
        let [low, high] = [low, high].map(|word| self.cast(CastOp::ZExt, word, TypeId::I64));
        let high = self.binary_with(BinaryOp::Shl, high, 32);
        self.binary(BinaryOp::Or, low, high)
    }

    /// The value of a 32-bit constant.
    pub fn constant(&self, value: Value) -> Option<u32> {
        self.llvm.constant_bits(value).map(|bits| bits as u32)
    }
}
