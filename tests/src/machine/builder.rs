//! Writes a [`Program`], and spells out in its few instructions what SPIR-V and DXIL have in common.

use rustc_hash::FxHashMap;

use super::WAVE_SIZE;
use super::arithmetic::Operation::{self, *};
use super::arithmetic::{EQUAL, LESS, Rounding};
use super::memory::{CELL, GROUPSHARED, Root};
use super::program::{Block, Exit, Instruction, Operand, Program, Register};
use super::value::{BOOL, INT, POINTER, Scalar, Value};

/// The roles of the operands of a texture's filtering. A vector takes one for each component.
pub mod role {
    /// And then the sampler.
    pub const TEXTURE: u64 = 0;
    pub const COORDINATES: u64 = 2;
    pub const LEVEL: u64 = 6;
    pub const BIAS: u64 = 7;
    pub const COMPARE: u64 = 8;
    pub const CLAMP: u64 = 9;
    pub const CHANNEL: u64 = 10;
    pub const GRADIENT_X: u64 = 11;
    pub const GRADIENT_Y: u64 = 14;
    pub const OFFSETS: u64 = 17;
}

/// The ways to filter a texture. They are also the names of opaque instructions, above the formats' own opcodes.
#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    ImplicitLevel = 1 << 20,
    ExplicitLevel,
    Gather,
}

pub struct Builder {
    pub program: Program,
    /// Of the block being written.
    instructions: Vec<Instruction>,
    constants: FxHashMap<u64, Register>,
    constant_values: FxHashMap<Register, u64>,
    groupshared_cells: u32,
    /// How many vertices the thread has emitted, or how many other events it has caused.
    events: Register,
}

impl Builder {
    pub fn new() -> Self {
        let mut registers = vec![Value::new(0); Register::RESERVED + 1];
        registers[Register::UNDEFINED.0 as usize] = Value::UNDEFINED;
        Self {
            program: Program { is_float: vec![false; registers.len()], registers, ..Program::default() },
            instructions: Vec::new(),
            constants: [(0, Register::ZERO)].into_iter().collect(),
            constant_values: [(Register::ZERO, 0)].into_iter().collect(),
            groupshared_cells: 0,
            events: Register(Register::RESERVED as u32),
        }
    }

    pub fn register(&mut self) -> Register {
        self.program.registers.push(Value::UNDEFINED);
        self.program.is_float.push(false);
        Register(self.program.registers.len() as u32 - 1)
    }

    pub fn registers(&mut self, count: usize) -> Vec<Register> {
        (0..count).map(|_| self.register()).collect()
    }

    pub fn constant(&mut self, bits: impl Into<u64>) -> Register {
        let bits = bits.into();
        if let Some(&known) = self.constants.get(&bits) {
            return known;
        }
        let register = self.register();
        self.program.registers[register.0 as usize] = Value::new(bits);
        self.constants.insert(bits, register);
        self.constant_values.insert(register, bits);
        register
    }

    pub fn real(&mut self, ty: Scalar, real: f64) -> Register {
        self.constant(ty.rounded(real))
    }

    pub fn constant_value(&self, register: Register) -> Option<u64> {
        self.constant_values.get(&register).copied()
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    pub fn emit(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Register {
        let result = self.register();
        self.push(instruction(result));
        result
    }

    pub fn finish_block(&mut self, exit: Exit) -> Block {
        Block { instructions: std::mem::take(&mut self.instructions), exit }
    }

    pub fn assign(&mut self, results: &[Register], values: &[Register]) {
        for (&result, &value) in results.iter().zip(values) {
            self.push(Instruction::Move { result, value });
        }
    }

    pub fn copy(&mut self, values: &[Register]) -> Vec<Register> {
        let results = self.registers(values.len());
        self.assign(&results, values);
        results
    }

    pub fn note_type(&mut self, register: Register, ty: Scalar) {
        self.program.is_float[register.0 as usize] |= ty == Scalar::Float;
    }

    pub fn binary(&mut self, operation: Operation, ty: Scalar, a: Register, b: Register) -> Register {
        if !ty.is_float()
            && let (Some(a), Some(b)) = (self.constant_value(a), self.constant_value(b))
            && let Some(bits) = operation.apply(ty, Value::new(a), Value::new(b), &mut Rounding::default()).get()
        {
            return self.constant(bits);
        }
        self.note_type(a, ty);
        self.note_type(b, ty);
        self.emit(|result| Instruction::Compute { result, operation, ty, operands: [a, b] })
    }

    pub fn unary(&mut self, operation: Operation, ty: Scalar, a: Register) -> Register {
        self.binary(operation, ty, a, Register::ZERO)
    }

    /// An operation on a 32-bit integer and a constant.
    pub fn with_number(&mut self, operation: Operation, a: Register, number: u32) -> Register {
        let b = self.constant(number);
        self.binary(operation, INT, a, b)
    }

    pub fn select(&mut self, condition: Register, then: Register, otherwise: Register) -> Register {
        self.emit(|result| Instruction::Select { result, condition, then, otherwise })
    }

    pub fn multiply_add(&mut self, ty: Scalar, a: Register, b: Register, c: Register) -> Register {
        let product = self.binary(Multiply, ty, a, b);
        self.binary(Add, ty, product, c)
    }

    pub fn dot(&mut self, ty: Scalar, a: &[Register], b: &[Register]) -> Register {
        let first = self.binary(Multiply, ty, a[0], b[0]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| self.multiply_add(ty, a, b, sum))
    }

    pub fn is_infinite(&mut self, ty: Scalar, x: Register) -> Register {
        let magnitude = self.unary(Math(f64::abs), ty, x);
        let infinity = self.real(ty, f64::INFINITY);
        self.binary(Compare(EQUAL), ty, magnitude, infinity)
    }

    /// The highest bit that differs from the sign.
    pub fn highest_signed_bit(&mut self, ty: Scalar, x: Register) -> Register {
        let is_negative = self.binary(SignedCompare(LESS), ty, x, Register::ZERO);
        let sign = self.unary(SignedConvert(ty), BOOL, is_negative);
        let magnitude = self.binary(Xor, ty, x, sign);
        self.unary(HighestBit, ty, magnitude)
    }

    /// Cuts the bits of `parts` into pieces of the type `to`, or joins them. The first is the least significant.
    pub fn regroup(&mut self, parts: &[Register], from: Scalar, to: Scalar) -> Vec<Register> {
        let [narrow, wide] = [from.width().min(to.width()), from.width().max(to.width())].map(Scalar::Int);
        let ratio = wide.width() / narrow.width();
        let shifts: Vec<_> = (0..ratio).map(|at| self.constant(at * narrow.width())).collect();
        let mut results = Vec::new();
        if ratio == 1 {
            results.extend(parts);
        } else if from.width() > to.width() {
            for (&part, &shift) in parts.iter().flat_map(|part| shifts.iter().map(move |shift| (part, shift))) {
                let shifted = self.binary(ShiftRight, wide, part, shift);
                results.push(self.unary(Convert(narrow), wide, shifted));
            }
        } else {
            for pieces in parts.chunks(ratio as usize) {
                let mut whole = Register::ZERO;
                for (&piece, &shift) in pieces.iter().zip(&shifts) {
                    let widened = self.unary(Convert(wide), narrow, piece);
                    let shifted = self.binary(ShiftLeft, wide, widened, shift);
                    whole = self.binary(Or, wide, whole, shifted);
                }
                results.push(whole);
            }
        }
        results
    }

    /// Where the thread lies in its group, along one axis.
    pub fn thread_in_group(&mut self, axis: usize) -> Register {
        let size = self.program.group_size.unwrap_or([1; 3]);
        let row = self.with_number(Divide, Register::THREAD, size[..axis].iter().product());
        self.with_number(Remainder, row, size[axis])
    }

    /// The group is an input like any other, so that random inputs vary it.
    pub fn group(&mut self, axis: usize) -> Register {
        let region = self.root(Root::Group, &[]);
        self.load(region, 4 * axis as u32, INT)
    }

    pub fn thread_in_dispatch(&mut self, axis: usize) -> Register {
        let size = self.constant(self.program.group_size.unwrap_or([1; 3])[axis]);
        let group = self.group(axis);
        let thread = self.thread_in_group(axis);
        self.multiply_add(INT, group, size, thread)
    }
}

/// Memory.
impl Builder {
    pub fn private_variable(&mut self, cells: u32) -> Register {
        self.program.private_cells += cells;
        self.constant((self.program.private_cells - cells) * CELL)
    }

    pub fn groupshared_variable(&mut self, cells: u32) -> Register {
        self.groupshared_cells += cells;
        self.constant(GROUPSHARED + u64::from((self.groupshared_cells - cells) * CELL))
    }

    pub fn region(&mut self, parent: Register, keys: &[Register]) -> Register {
        self.emit(|result| Instruction::Region { result, parent, keys: keys.to_vec() })
    }

    pub fn root(&mut self, root: Root, keys: &[Register]) -> Register {
        let kind = self.constant(root as u64);
        self.region(Register::ZERO, &[&[kind], keys].concat())
    }

    /// Integers are the same for all threads, as flat inputs are within a primitive.
    pub fn stage_input(&mut self, name: Register, ty: Scalar) -> Register {
        self.root(Root::Input, &[name, if ty.is_float() { Register::THREAD } else { Register::ZERO }])
    }

    pub fn stage_output(&mut self, name: Register) -> Register {
        self.root(Root::Output, &[name, Register::THREAD, self.events])
    }

    /// Records something that the outside sees, such as the end of a strip.
    pub fn event(&mut self, name: u64, operands: &[Register]) {
        let region = self.root(Root::Event, &[Register::THREAD, self.events]);
        let name = self.constant(name);
        for (&value, at) in [name].iter().chain(operands).zip(0..) {
            self.store(region, at * CELL, value, INT);
        }
        let next = self.with_number(Add, self.events, 1);
        self.assign(&[self.events], &[next]);
    }

    pub fn texel(&mut self, image: Register, coordinates: &[Register], level_or_sample: Register) -> Register {
        let mut keys = [Register::ZERO, Register::ZERO, Register::ZERO, level_or_sample];
        keys[..coordinates.len()].copy_from_slice(coordinates);
        self.region(image, &keys.map(|key| if key == Register::UNDEFINED { Register::ZERO } else { key }))
    }

    pub fn element(&mut self, pointer: Register, index: Register, stride: u32, length: Option<u64>) -> Register {
        let length = length.unwrap_or(u64::MAX);
        match (self.constant_value(pointer), self.constant_value(index)) {
            (_, Some(0)) => pointer,
            (Some(start), Some(index)) if index < length.min(1 << 24) => {
                self.constant(start + index * u64::from(stride))
            }
            _ => self.emit(|result| Instruction::Element { result, pointer, index, stride, length }),
        }
    }

    pub fn offset(&mut self, pointer: Register, bytes: u32) -> Register {
        let bytes = self.constant(bytes);
        self.element(pointer, bytes, 1, None)
    }

    pub fn load(&mut self, pointer: Register, offset: u32, ty: Scalar) -> Register {
        let pointer = self.offset(pointer, offset);
        self.emit(|result| Instruction::Load { result, pointer, ty })
    }

    pub fn store(&mut self, pointer: Register, offset: u32, value: Register, ty: Scalar) {
        let pointer = self.offset(pointer, offset);
        self.note_type(value, ty);
        self.push(Instruction::Store { pointer, value, ty });
    }

    pub fn atomic(
        &mut self,
        pointer: Register,
        operation: Option<Operation>,
        ty: Scalar,
        value: Register,
        expected: Option<Register>,
    ) -> Register {
        self.emit(|result| Instruction::Atomic { result, pointer, operation, ty, value, expected })
    }
}

/// Operations across lanes, and those that are not modelled.
impl Builder {
    pub fn lane(&mut self) -> Register {
        self.with_number(And, Register::THREAD, WAVE_SIZE as u32 - 1)
    }

    pub fn all_lanes(&mut self) -> Register {
        self.constant(u32::MAX)
    }

    pub fn earlier_lanes(&mut self) -> Register {
        let [one, lane] = [self.constant(1u32), self.lane()];
        let own = self.binary(ShiftLeft, INT, one, lane);
        self.with_number(Subtract, own, 1)
    }

    pub fn reduce(&mut self, operation: Operation, ty: Scalar, value: Register, lanes: Register) -> Register {
        let identity = match operation {
            Multiply if ty.is_float() => ty.rounded(1.0),
            Multiply => 1,
            And => ty.mask(),
            _ => 0,
        };
        self.emit(|result| Instruction::Reduce { result, operation, ty, value, lanes, identity })
    }

    pub fn reduce_all(&mut self, operation: Operation, ty: Scalar, value: Register) -> Register {
        let lanes = self.all_lanes();
        self.reduce(operation, ty, value, lanes)
    }

    pub fn ballot(&mut self, condition: Register) -> Vec<Register> {
        let lane = self.lane();
        let bit = self.binary(ShiftLeft, INT, condition, lane);
        vec![self.reduce_all(Or, INT, bit), Register::ZERO, Register::ZERO, Register::ZERO]
    }

    pub fn read_lane(&mut self, value: Register, lane: Register) -> Register {
        self.emit(|result| Instruction::ReadLane { result, value, lane })
    }

    pub fn read_first_lane(&mut self, value: Register) -> Register {
        let lane = self.lane();
        let first = self.reduce_all(Min, INT, lane);
        self.read_lane(value, first)
    }

    pub fn equals_first_lane(&mut self, ty: Scalar, value: Register) -> Register {
        let first = self.read_first_lane(value);
        self.binary(Compare(EQUAL), ty, value, first)
    }

    pub fn is_first_lane(&mut self) -> Register {
        self.equals_first_lane(INT, Register::THREAD)
    }

    pub fn is_uniform(&mut self, ty: Scalar, value: Register) -> Register {
        let is_equal = self.equals_first_lane(ty, value);
        self.reduce_all(And, BOOL, is_equal)
    }

    /// Gives `resource` if all active lanes have the same `index`, and otherwise an undefined value.
    pub fn require_uniform(&mut self, resource: Register, index: Register) -> Register {
        let is_uniform = self.is_uniform(POINTER, index);
        let is_allowed = self.select(Register::IS_LENIENT, Register::IS_LENIENT, is_uniform);
        self.select(is_allowed, resource, Register::UNDEFINED)
    }

    /// Reads the lane whose index is this lane's, without the bits of `cleared` and with those of `flipped` inverted.
    pub fn read_in_quad(&mut self, value: Register, cleared: u32, flipped: Register) -> Register {
        let lane = self.lane();
        let corner = self.with_number(And, lane, !cleared);
        let other = self.binary(Xor, INT, corner, flipped);
        self.read_lane(value, other)
    }

    /// `step` is 1 for the neighbour in x and 2 for that in y.
    pub fn derivative(&mut self, ty: Scalar, value: Register, step: u32, is_fine: bool) -> Register {
        let cleared = if is_fine { step } else { 3 };
        let step = self.constant(step);
        let [from, to] = [Register::ZERO, step].map(|flipped| self.read_in_quad(value, cleared, flipped));
        self.binary(Subtract, ty, to, from)
    }

    pub fn opaque(&mut self, name: u64, mut operands: Vec<Operand>, types: &[Scalar]) -> Vec<Register> {
        operands.retain(|operand| operand.value != Register::UNDEFINED);
        for operand in &operands {
            self.note_type(operand.value, operand.ty);
        }
        let results = self.registers(types.len());
        self.push(Instruction::Opaque {
            results: results.iter().copied().zip(types.to_vec()).collect(),
            name,
            operands,
        });
        results
    }

    pub fn filter(&mut self, filter: Filter, operands: Vec<Operand>, types: &[Scalar]) -> Vec<Register> {
        let texel = self.opaque(filter as u64, operands, types);
        if filter != Filter::ImplicitLevel {
            return texel;
        }
        texel.into_iter().map(|value| self.emit(|result| Instruction::InWholeQuad { result, value })).collect()
    }

    /// Makes the state of a ray query depend on a step that it takes, and gives what the step returns.
    ///
    /// The state is one float, at `query`. A step that only reads leaves it as it is.
    pub fn query_step(&mut self, name: u64, query: Register, step: QueryStep, types: &[Scalar]) -> Vec<Register> {
        let mut state = Register::ZERO;
        if !step.starts {
            state = self.load(query, 0, Scalar::Double);
        }
        let mut operands = step.operands;
        operands.push(Operand { role: u64::MAX, value: state, ty: Scalar::Double });
        if step.changes {
            let change = self.opaque(name, operands.clone(), &[Scalar::Double])[0];
            let next = self.binary(Add, Scalar::Double, state, change);
            self.store(query, 0, next, Scalar::Double);
        }
        self.opaque(name, operands, types)
    }
}

pub struct QueryStep {
    pub operands: Vec<Operand>,
    pub starts: bool,
    pub changes: bool,
}

/// Gives `values` the roles from `first` on.
pub fn operands(first: u64, values: &[Register], ty: Scalar) -> impl Iterator<Item = Operand> {
    values.iter().zip(first..).map(move |(&value, role)| Operand { role, value, ty })
}
