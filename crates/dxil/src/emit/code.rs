//! Appends DXIL operations and shared arithmetic to an LLVM module, and says what the profile does not allow.

use super::callees::{Callees, overload_names};
use super::scalars::{register_bits, register_type};
use crate::ops::{self, DxOp, Returns, stages};
use crate::shader::ResourceProperties;
use hlslc_bitcode::{BinaryOp, CastOp, Flags, Module, Opcode, Predicate, TypeId, Value};
use hlslc_ir::{GlobalId, Profile, Scalar, Stage};
use hlslc_source::{Code as ErrorCode, Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub type Scalars = SmallVec<[Value; 16]>;

/// An operation's argument, so that constants can be written in place.
#[derive(Clone, Copy)]
pub enum Argument {
    Value(Value),
    I32(u32),
    I8(u8),
    Bool(bool),
    Undefined(TypeId),
}

macro_rules! argument_from {
    ($($ty:ty => $variant:ident),*) => {
        $(impl From<$ty> for Argument {
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*
    };
}
argument_from!(Value => Value, u32 => I32, u8 => I8, bool => Bool);

/// An integer that is undefined when absent.
impl From<Option<Value>> for Argument {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Undefined(TypeId::I32), Self::Value)
    }
}

macro_rules! arguments {
    ($($argument:expr),* $(,)?) => { &[$($crate::emit::code::Argument::from($argument)),*] };
}
pub(crate) use arguments;

/// An argument list that is made piece by piece.
#[derive(Default)]
pub struct Arguments(pub SmallVec<[Argument; 20]>);

impl Arguments {
    pub fn of(values: &[Value]) -> Self {
        Self(values.iter().map(|&value| value.into()).collect())
    }

    pub fn push(&mut self, argument: impl Into<Argument>) {
        self.0.push(argument.into());
    }

    /// Adds `count` arguments: `values`, then undefined ones of type `ty`.
    pub fn padded(&mut self, values: &[Value], count: usize, ty: TypeId) {
        self.0.extend((0..count).map(|at| values.get(at).map_or(Argument::Undefined(ty), |&value| value.into())));
    }
}

/// What a handle stands for.
#[derive(Clone, Copy)]
pub struct Handle {
    pub properties: ResourceProperties,
    /// Its place in `Shader::resources`. Absent if it is from a heap.
    pub resource: Option<u32>,
    /// Whether the validator can follow it to its resource, which it cannot into a library's array.
    pub is_traceable: bool,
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
    /// That a node's records have been sent on.
    Completion(Value),
}

pub struct Code<'a> {
    pub llvm: Module,
    pub profile: Profile,
    pub has_16_bit_types: bool,
    /// The one being emitted.
    pub function: Option<Value>,
    /// Of the function being emitted. Absent in a library's plain function.
    pub stage: Option<Stage>,
    pub threads: [u32; 3],
    /// The components of `SV_DomainLocation`.
    pub domain_axes: u32,
    /// Of the instruction being emitted.
    pub span: Span,
    pub is_precise: bool,
    pub handles: FxHashMap<Value, Handle>,
    /// Other libraries' functions, by name.
    pub imports: FxHashMap<Symbol, Value>,
    /// The table that keeps a `break` inside its loop, once there is one.
    pub break_condition: Option<Value>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    callees: Callees,
    /// Results that are in sight, and the order in which they were made.
    shared: FxHashMap<Computation, Value>,
    shared_order: Vec<Computation>,
}

impl<'a> Code<'a> {
    pub fn new(profile: Profile, has_16_bit_types: bool, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let data_layout = match has_16_bit_types {
            true => "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64",
            false => "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64",
        };
        Self {
            llvm: Module::new("dxil-ms-dx", data_layout),
            profile,
            has_16_bit_types,
            function: None,
            stage: profile.stage,
            threads: [0; 3],
            domain_axes: 0,
            span: Span::NONE,
            is_precise: false,
            handles: FxHashMap::default(),
            break_condition: None,
            imports: FxHashMap::default(),
            diagnostics,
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
    fn report(&mut self, kind: ErrorCode, message: String) {
        if !self.diagnostics.iter().rev().take(8).any(|last| last.is_error() && last.span == self.span) {
            self.diagnostics.push(Diagnostic::error(self.span, message).with_code(kind));
        }
    }

    pub fn error(&mut self, message: impl Into<String>) {
        self.report(ErrorCode::Target, message.into());
    }

    pub fn require_model(&mut self, minor: u8, what: &str) {
        if !self.has_model(minor) {
            self.report(ErrorCode::NeedsModel, format!("{what} needs shader model 6.{minor}"));
        }
    }

    pub fn require_stages(&mut self, stages: u32, what: &str) {
        if stages & ops::bit(self.stage) == 0 {
            let place = self.stage.map_or("an exported function".to_owned(), |it| format!("a {} shader", it.name()));
            self.report(ErrorCode::Stage, format!("{what} is not available in {place}"));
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
        self.op_as(op, self.llvm.type_of(values[0]), &Arguments::of(values).0)
    }

    pub fn op_as(&mut self, op: DxOp, overload: TypeId, arguments: &[Argument]) -> Value {
        let mut values = SmallVec::<[Value; 20]>::new();
        values.extend(arguments.iter().map(|&argument| self.argument(argument)));
        self.check(op, overload);
        let (callee, number) = self.callees.get(&mut self.llvm, op, overload, &values);
        values.insert(0, number);
        let call = self.llvm.call(callee, &values);
        let is_exact =
            |ty| ty == TypeId::FLOAT || ty == TypeId::DOUBLE || (ty == TypeId::HALF && self.has_16_bit_types);
        if self.is_precise && is_exact(overload) && op.row().returns != Returns::Void {
            let node = self.llvm.md_i32_node(&[1]);
            self.llvm.attach(call, "dx.precise", node);
        }
        call
    }

    /// An operation whose result follows from one or two `values`. `rest` are constant arguments after those.
    pub fn shared_op(&mut self, op: DxOp, overload: TypeId, values: &[Value], rest: &[Argument]) -> Value {
        self.share(Computation::Call(op, overload, values[0], values[values.len() - 1]), |code| {
            let mut list = Arguments::of(values);
            list.0.extend_from_slice(rest);
            code.op_as(op, overload, &list.0)
        })
    }

    /// Emits what `emit` does under a branch, within the code of one instruction.
    pub fn only_if(&mut self, condition: Value, emit: impl FnOnce(&mut Self)) {
        let function = self.function.expect("a function is being emitted");
        let [then, after] = [(); 2].map(|()| self.llvm.new_block(function));
        self.llvm.branch_if(condition, then, after);
        self.llvm.position_at(then);
        let scope = self.enter_scope();
        emit(self);
        self.leave_scope(scope);
        self.llvm.branch(after);
        self.llvm.position_at(after);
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

    fn check(&mut self, op: DxOp, overload: TypeId) {
        let row = op.row();
        if row.model > 0 || row.stages != stages::ANY {
            self.require_model(row.model, row.name);
            self.require_stages(row.stages, row.name);
        }
        if let Some((letter, name)) = overload_names(overload)
            && !row.overloads.bytes().any(|allowed| allowed == letter as u8)
        {
            self.error(format!("DXIL has no {} operation on {name} values", row.name));
        }
        if op.takes_derivatives() && ops::bit(self.stage) & stages::GROUPS != 0 {
            self.require_model(6, "a derivative outside a pixel shader");
            let [x, y, z] = self.threads;
            if !((x % 4 == 0 && y == 1 && z == 1) || (x % 2 == 0 && y % 2 == 0)) {
                self.error("derivatives need quads: numthreads must be (4n, 1, 1), or even in x and y");
            }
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

    /// Notes that a node's records have been sent on, after which nothing may use their handle.
    pub fn complete(&mut self, records: Value) {
        self.require_incomplete(records);
        self.share(Computation::Completion(records), |_| records);
    }

    pub fn require_incomplete(&mut self, records: Value) {
        if self.shared.contains_key(&Computation::Completion(records)) {
            self.error("these records cannot be used after OutputComplete");
        }
    }

    pub fn float_flags(&self) -> Flags {
        if self.is_precise { Flags::NONE } else { Flags::FAST }
    }

    /// Integer arithmetic.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.share(Computation::Binary(op, left, right), |code| code.llvm.binary(op, left, right, Flags::NONE))
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.llvm.scalar(self.llvm.type_of(left), right);
        self.binary(op, left, right)
    }

    /// Compares an integer with a constant.
    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.llvm.scalar(self.llvm.type_of(left), right);
        self.share(Computation::Compare(predicate, left, right), |code| {
            code.llvm.compare(predicate, left, right, Flags::NONE)
        })
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        match (op, self.llvm.constant_bits(value)) {
            _ if self.llvm.type_of(value) == to => value,
            (CastOp::ZExt | CastOp::Trunc | CastOp::Bitcast, Some(bits)) => self.llvm.scalar(to, bits),
            _ => self.share(Computation::Cast(op, value, to), |code| code.llvm.cast(op, value, to)),
        }
    }

    pub fn extract(&mut self, aggregate: Value, index: u32) -> Value {
        self.share(Computation::Extract(aggregate, index), |code| code.llvm.extract_value(aggregate, index))
    }

    /// The first `count` members of a result that nothing else reads.
    pub fn members(&mut self, aggregate: Value, count: u32) -> impl Iterator<Item = Value> {
        (0..count).map(move |index| self.llvm.extract_value(aggregate, index))
    }

    /// A vector of type `ty`.
    pub fn vector(&mut self, ty: TypeId, components: &[Value]) -> Value {
        let llvm = &mut self.llvm;
        if components.iter().all(|&component| llvm.is_constant(component)) {
            return llvm.aggregate(ty, components);
        }
        components.iter().zip(0..).fold(llvm.undef(ty), |vector, (&component, at)| {
            let at = llvm.i32(at);
            llvm.insert_element(vector, component, at)
        })
    }

    pub fn components(&mut self, vector: Value, count: u32) -> impl Iterator<Item = Value> {
        (0..count).map(move |at| {
            let at = self.llvm.i32(at);
            self.llvm.extract_element(vector, at)
        })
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
            (true, _) if to == Scalar::Bool => {
                let zero = self.llvm.zero(register_type(from));
                return self.llvm.compare(Predicate::FUne, value, zero, self.float_flags());
            }
            _ if to == Scalar::Bool => return self.is_nonzero(value),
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
        self.cast(op, value, register_type(to))
    }

    fn is_nonzero(&mut self, value: Value) -> Value {
        match (self.llvm.opcode(value), self.llvm.operands(value)) {
            (Some(Opcode::Cast(CastOp::ZExt)), &[bit]) if self.llvm.type_of(bit) == TypeId::I1 => bit,
            _ => self.compare_with(Predicate::Ne, value, 0),
        }
    }

    /// A 64-bit value as its low and high words.
    pub fn split(&mut self, value: Value) -> [Value; 2] {
        if let Some(bits) = self.llvm.constant_bits(value) {
            return [bits as u32, (bits >> 32) as u32].map(|word| self.llvm.i32(word));
        }
        if self.llvm.type_of(value) == TypeId::DOUBLE {
            let halves = self.shared_op(DxOp::SplitDouble, TypeId::DOUBLE, &[value], &[]);
            return [0, 1].map(|half| self.extract(halves, half));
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

    /// `candidates[index]`, or the first if there is none such.
    pub fn pick(&mut self, index: Value, candidates: &[Value]) -> Value {
        candidates.iter().zip(0..).skip(1).fold(candidates[0], |otherwise, (&candidate, at)| {
            let is_it = self.compare_with(Predicate::Eq, index, at);
            self.llvm.select(is_it, candidate, otherwise)
        })
    }

    /// The value of a 32-bit constant.
    pub fn constant(&self, value: Value) -> Option<u32> {
        self.llvm.constant_bits(value).map(|bits| bits as u32)
    }
}
