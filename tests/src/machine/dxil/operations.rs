//! Translates DXIL's operations on numbers, lanes and stage variables. Comments give the names of the opcodes.

use super::{MALFORMED, Translator, Value};
use crate::Result;
use crate::machine::WAVE_SIZE;
use crate::machine::arithmetic::Operation::*;
use crate::machine::arithmetic::{LESS, UNORDERED, saturate};
use crate::machine::builder::QueryStep;
use crate::machine::memory::{CELL, Root};
use crate::machine::program::{Instruction, Operand, Register};
use crate::machine::value::{BOOL, INT, Scalar};

/// A call of a DXIL operation.
pub struct Call<'a> {
    pub opcode: u64,
    /// Those after the opcode, with structs taken apart.
    pub operands: &'a [Register],
    pub types: &'a [Scalar],
    pub results: &'a [Scalar],
}

impl Call<'_> {
    /// The operands from `first` on, for an opaque instruction.
    pub fn opaque_operands(&self, first: usize) -> Vec<Operand> {
        let operands = self.operands.iter().zip(self.types).zip(0..).skip(first);
        operands.map(|((&value, &ty), role)| Operand { role, value, ty }).collect()
    }
}

fn math(opcode: u64) -> Option<fn(f64) -> f64> {
    Some(match opcode {
        6 => f64::abs,
        7 => saturate,
        12 => f64::cos,
        13 => f64::sin,
        14 => f64::tan,
        15 => f64::acos,
        16 => f64::asin,
        17 => f64::atan,
        18 => f64::cosh,
        19 => f64::sinh,
        20 => f64::tanh,
        21 => f64::exp2,
        22 => |x| x - x.floor(),
        23 => f64::log2,
        24 => f64::sqrt,
        25 => |x| x.sqrt().recip(),
        26 => f64::round_ties_even,
        27 => f64::floor,
        28 => f64::ceil,
        29 => f64::trunc,
        _ => return None,
    })
}

impl Translator {
    pub(super) fn operation(&mut self, arguments: &[Value], results: &[Scalar]) -> Result<Vec<Register>> {
        let registers: Vec<_> = arguments.iter().flat_map(|value| value.registers.clone()).collect();
        let types: Vec<_> = arguments.iter().flat_map(|value| value.scalars.clone()).collect();
        let opcode = self.builder.constant_value(registers[0]).ok_or(MALFORMED)?;
        let call = Call { opcode, operands: &registers[1..], types: &types[1..], results };
        let translations = [Self::arithmetic, Self::resource_operation, Self::across_lanes, Self::stage_operation];
        let results = translations.into_iter().find_map(|translate| translate(self, &call));
        Ok(results.ok_or_else(|| format!("the machine lacks DXIL's operation {opcode}"))?)
    }

    fn arithmetic(&mut self, call: &Call) -> Option<Vec<Register>> {
        let builder = &mut self.builder;
        let ty = *call.types.first()?;
        let result = match (call.opcode, call.operands) {
            (opcode, &[x]) if let Some(function) = math(opcode) => builder.unary(Math(function), ty, x),
            // IsNaN, IsInf, IsFinite
            (8, &[x]) => builder.binary(Compare(UNORDERED), ty, x, x),
            (9, &[x]) => builder.is_infinite(ty, x),
            (10, &[x]) => {
                let magnitude = builder.unary(Math(f64::abs), ty, x);
                let infinity = builder.real(ty, f64::INFINITY);
                builder.binary(Compare(LESS), ty, magnitude, infinity)
            }
            (30, &[x]) => builder.unary(ReverseBits, ty, x),
            (31, &[x]) => builder.unary(CountBits, ty, x),
            (32, &[x]) => builder.unary(LowestBit, ty, x),
            // FirstbitHi and FirstbitSHi count from the top.
            (33 | 34, &[x]) => {
                let bit = if call.opcode == 33 {
                    builder.unary(HighestBit, ty, x)
                } else {
                    builder.highest_signed_bit(ty, x)
                };
                let sign = builder.with_number(SignedShiftRight, bit, 31);
                let from_top = builder.with_number(Xor, bit, ty.width() - 1);
                builder.binary(Or, INT, from_top, sign)
            }
            (35..=40, &[a, b]) => {
                builder.binary([Max, Min, SignedMax, SignedMin, Max, Min][call.opcode as usize - 35], ty, a, b)
            }
            // UAddc
            (44, &[a, b]) => {
                let sum = builder.binary(Add, ty, a, b);
                return Some(vec![sum, builder.binary(Compare(LESS), ty, sum, a)]);
            }
            // FMad, Fma, IMad, UMad
            (46..=49, &[a, b, c]) => builder.multiply_add(ty, a, b, c),
            // Dot2, Dot3, Dot4
            (54..=56, both) => builder.dot(ty, &both[..both.len() / 2], &both[both.len() / 2..]),
            // MakeDouble, SplitDouble
            (101, halves) => return Some(builder.regroup(halves, INT, Scalar::Double)),
            (102, whole) => return Some(builder.regroup(whole, Scalar::Double, INT)),
            // Casts of bits
            (124..=129, &[x]) => x,
            // LegacyF32ToF16, LegacyF16ToF32
            (130, &[x]) => builder.unary(Convert(Scalar::Half), ty, x),
            (131, &[x]) => {
                let half = builder.with_number(And, x, 0xffff);
                builder.unary(Convert(Scalar::Float), Scalar::Half, half)
            }
            // Dot2AddHalf
            (162, &[sum, ref halves @ ..]) => {
                let floats: Vec<_> =
                    halves.iter().map(|&half| builder.unary(Convert(ty), Scalar::Half, half)).collect();
                let product = builder.dot(ty, &floats[..2], &floats[2..]);
                builder.binary(Add, ty, sum, product)
            }
            _ => return None,
        };
        Some(vec![result])
    }

    fn across_lanes(&mut self, call: &Call) -> Option<Vec<Register>> {
        let builder = &mut self.builder;
        let ty = call.types.first().copied().unwrap_or(INT);
        let result = match (call.opcode, call.operands) {
            // Barrier
            (80, &[mode]) => {
                if builder.constant_value(mode)? & 1 == 1 {
                    builder.push(Instruction::Barrier);
                }
                return Some(Vec::new());
            }
            // DerivCoarseX, DerivCoarseY, DerivFineX, DerivFineY
            (83..=86, &[x]) => builder.derivative(ty, x, 2 - call.opcode as u32 % 2, call.opcode >= 85),
            (110, []) => builder.is_first_lane(),
            (111, []) => builder.lane(),
            (112, []) => builder.constant(WAVE_SIZE as u64),
            // WaveAnyTrue, WaveAllTrue, WaveActiveAllEqual
            (113, &[x]) => builder.reduce_all(Or, BOOL, x),
            (114, &[x]) => builder.reduce_all(And, BOOL, x),
            (115, &[x]) => builder.is_uniform(ty, x),
            (116, &[x]) => return Some(builder.ballot(x)),
            (117, &[x, lane]) => builder.read_lane(x, lane),
            (118, &[x]) => builder.read_first_lane(x),
            // WaveActiveOp, WavePrefixOp
            (119 | 121, &[x, kind, sign]) => {
                let is_signed = !ty.is_float() && builder.constant_value(sign)? == 0;
                let operations =
                    if is_signed { [Add, Multiply, SignedMin, SignedMax] } else { [Add, Multiply, Min, Max] };
                let lanes = if call.opcode == 119 { builder.all_lanes() } else { builder.earlier_lanes() };
                builder.reduce(operations[builder.constant_value(kind)? as usize], ty, x, lanes)
            }
            // WaveActiveBit
            (120, &[x, kind]) => builder.reduce_all([And, Or, Xor][builder.constant_value(kind)? as usize], ty, x),
            // QuadReadLaneAt, QuadOp
            (122, &[x, lane]) => builder.read_in_quad(x, 3, lane),
            (123, &[x, direction]) => {
                let flipped = builder.with_number(Add, direction, 1);
                builder.read_in_quad(x, 0, flipped)
            }
            // WaveAllBitCount, WavePrefixBitCount
            (135 | 136, &[x]) => {
                let lanes = if call.opcode == 135 { builder.all_lanes() } else { builder.earlier_lanes() };
                let count = builder.unary(Convert(INT), BOOL, x);
                builder.reduce(Add, INT, count, lanes)
            }
            _ => return None,
        };
        Some(vec![result])
    }

    /// The address of a component of a stage variable, which has rows of four.
    fn component(&mut self, variable: Register, row: Register, column: Register) -> Register {
        let row = self.builder.element(variable, row, 4 * CELL, None);
        self.builder.element(row, column, CELL, None)
    }

    fn stage_operation(&mut self, call: &Call) -> Option<Vec<Register>> {
        let opcode = self.builder.constant(call.opcode);
        let result = match (call.opcode, call.operands) {
            // LoadInput, AttributeAtVertex
            (4 | 137, &[id, row, column, vertex]) => {
                let mut variable = self.builder.stage_input(id, call.results[0]);
                if vertex != Register::UNDEFINED {
                    variable = self.builder.region(variable, &[vertex]);
                }
                let pointer = self.component(variable, row, column);
                self.builder.load(pointer, 0, call.results[0])
            }
            // StoreOutput
            (5, &[id, row, column, value]) => {
                let variable = self.builder.stage_output(id);
                let pointer = self.component(variable, row, column);
                self.builder.store(pointer, 0, value, call.types[3]);
                return Some(Vec::new());
            }
            // StorePatchConstant, StoreVertexOutput, StorePrimitiveOutput
            (106 | 171 | 172, &[id, row, column, value, ref index @ ..]) => {
                // Every thread runs the patch-constant function here, and each has inputs of its own.
                let index = index.first().copied().unwrap_or(Register::THREAD);
                let variable = self.builder.root(Root::SharedOutput, &[opcode, id, index]);
                let pointer = self.component(variable, row, column);
                self.builder.store(pointer, 0, value, call.types[3]);
                return Some(Vec::new());
            }
            // EmitIndices
            (169, &[primitive, ref indices @ ..]) => {
                let variable = self.builder.root(Root::SharedOutput, &[opcode, primitive]);
                for (&index, at) in indices.iter().zip(0..) {
                    self.builder.store(variable, at * CELL, index, INT);
                }
                return Some(Vec::new());
            }
            (82, &[condition]) => {
                self.builder.push(Instruction::Discard { condition });
                return Some(Vec::new());
            }
            (221, []) => self.builder.copy(&[Register::IS_HELPER])[0],
            (93, &[axis]) => self.builder.thread_in_dispatch(self.builder.constant_value(axis)? as usize),
            (94, &[axis]) => self.builder.group(self.builder.constant_value(axis)? as usize),
            (95, &[axis]) => self.builder.thread_in_group(self.builder.constant_value(axis)? as usize),
            // FlattenedThreadIdInGroup, GSInstanceID, OutputControlPointID
            (96 | 100 | 107, []) => Register::THREAD,
            // EmitStream, CutStream, SetMeshOutputCounts, DispatchMesh without its payload
            (97 | 98 | 168, operands) | (173, [operands @ .., _]) => {
                self.builder.event(call.opcode, operands);
                return Some(Vec::new());
            }
            // GetMeshPayload
            (170, []) => self.builder.root(Root::Input, &[opcode]),
            // Sample positions, the evaluation of inputs, patch constants and other system values
            (76 | 77 | 87..=92 | 104 | 105 | 108 | 138, _) => {
                return Some(self.builder.opaque(call.opcode, call.opaque_operands(0), call.results));
            }
            // AllocateRayQuery
            (178, &[flags]) => {
                let query = self.builder.private_variable(2);
                self.builder.store(query, CELL, flags, INT);
                query
            }
            // The methods of a ray query
            (179..=215, &[query, ..]) => {
                let mut operands = call.opaque_operands(1);
                if let (179, [_scene, flags, ..]) = (call.opcode, &mut operands[..]) {
                    // The flags of the query's type join those of the call.
                    let fixed = self.builder.load(query, CELL, INT);
                    flags.value = self.builder.binary(Or, INT, flags.value, fixed);
                }
                let step = QueryStep { operands, starts: call.opcode == 179, changes: call.opcode <= 183 };
                return Some(self.builder.query_step(call.opcode, query, step, call.results));
            }
            _ => return None,
        };
        Some(vec![result])
    }
}
