//! The core instructions on numbers, vectors, matrices and other composites.

use spirv::Op;

use super::Translator;
use super::types::{Id, Type};
use crate::machine::arithmetic::Operation::{self, *};
use crate::machine::arithmetic::{EQUAL, GREATER, LESS, UNORDERED};
use crate::machine::builder::Builder;
use crate::machine::program::Register;
use crate::machine::value::{BOOL, INT, Scalar};

/// The machine's operation for an instruction that is just one, applied to each component.
fn plain_operation(op: Op, result: Scalar) -> Option<Operation> {
    Some(match op {
        Op::IAdd | Op::FAdd => Add,
        Op::ISub | Op::FSub => Subtract,
        Op::IMul | Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => Multiply,
        Op::UDiv | Op::FDiv => Divide,
        Op::SDiv => SignedDivide,
        Op::UMod | Op::FRem => Remainder,
        Op::FNegate => Math(|x| -x),
        Op::BitwiseAnd | Op::LogicalAnd => And,
        Op::BitwiseOr | Op::LogicalOr => Or,
        Op::BitwiseXor | Op::LogicalNotEqual => Xor,
        Op::ShiftLeftLogical => ShiftLeft,
        Op::ShiftRightLogical => ShiftRight,
        Op::ShiftRightArithmetic => SignedShiftRight,
        Op::BitReverse => ReverseBits,
        Op::BitCount => CountBits,
        Op::ConvertFToU | Op::ConvertUToF | Op::UConvert | Op::FConvert => Convert(result),
        Op::ConvertFToS | Op::ConvertSToF | Op::SConvert => SignedConvert(result),
        Op::IEqual | Op::LogicalEqual | Op::FOrdEqual | Op::LogicalNot => Compare(EQUAL),
        Op::INotEqual | Op::FOrdNotEqual => Compare(LESS | GREATER),
        Op::ULessThan | Op::FOrdLessThan => Compare(LESS),
        Op::ULessThanEqual | Op::FOrdLessThanEqual => Compare(LESS | EQUAL),
        Op::UGreaterThan | Op::FOrdGreaterThan => Compare(GREATER),
        Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => Compare(GREATER | EQUAL),
        Op::SLessThan => SignedCompare(LESS),
        Op::SLessThanEqual => SignedCompare(LESS | EQUAL),
        Op::SGreaterThan => SignedCompare(GREATER),
        Op::SGreaterThanEqual => SignedCompare(GREATER | EQUAL),
        Op::IsNan => Compare(UNORDERED),
        Op::FUnordEqual => Compare(UNORDERED | EQUAL),
        Op::FUnordNotEqual => Compare(UNORDERED | LESS | GREATER),
        Op::FUnordLessThan => Compare(UNORDERED | LESS),
        Op::FUnordLessThanEqual => Compare(UNORDERED | LESS | EQUAL),
        Op::FUnordGreaterThan => Compare(UNORDERED | GREATER),
        Op::FUnordGreaterThanEqual => Compare(UNORDERED | GREATER | EQUAL),
        _ => return None,
    })
}

/// One component of an instruction that takes several operations.
fn compound(builder: &mut Builder, op: Op, ty: Scalar, operands: &[Register]) -> Option<Register> {
    let ones = builder.constant(ty.mask());
    let low_bits = |builder: &mut Builder, count| {
        let high = builder.binary(ShiftLeft, Scalar::Int(64), ones, count);
        let high = builder.unary(Convert(ty), Scalar::Int(64), high);
        builder.binary(Xor, ty, high, ones)
    };
    Some(match (op, operands) {
        (Op::SNegate, &[x]) => builder.binary(Subtract, ty, Register::ZERO, x),
        (Op::Not, &[x]) => builder.binary(Xor, ty, x, ones),
        (Op::IsInf, &[x]) => builder.is_infinite(ty, x),
        (Op::Select, &[condition, then, otherwise]) => builder.select(condition, then, otherwise),
        // Vulkan defines these only where neither operand is negative.
        (Op::SRem | Op::SMod, &[a, b]) => {
            let signs = builder.binary(Or, ty, a, b);
            let is_negative = builder.binary(SignedCompare(LESS), ty, signs, Register::ZERO);
            let remainder = builder.binary(Remainder, ty, a, b);
            builder.select(is_negative, Register::UNDEFINED, remainder)
        }
        (Op::FMod, &[a, b]) => {
            let quotient = builder.binary(Divide, ty, a, b);
            let negated_floor = builder.unary(Math(|x| -x.floor()), ty, quotient);
            builder.multiply_add(ty, negated_floor, b, a)
        }
        (Op::BitFieldUExtract | Op::BitFieldSExtract, &[base, offset, count]) => {
            let width = builder.constant(ty.width());
            let unused = builder.binary(Subtract, INT, width, count);
            let above = builder.binary(Subtract, INT, unused, offset);
            let at_top = builder.binary(ShiftLeft, ty, base, above);
            builder.binary(if op == Op::BitFieldSExtract { SignedShiftRight } else { ShiftRight }, ty, at_top, unused)
        }
        (Op::BitFieldInsert, &[base, field, offset, count]) => {
            let mask = low_bits(builder, count);
            let [mask, field] = [mask, field].map(|bits| builder.binary(ShiftLeft, ty, bits, offset));
            let others = builder.binary(Xor, ty, mask, ones);
            let [kept, new] = [(base, others), (field, mask)].map(|(bits, mask)| builder.binary(And, ty, bits, mask));
            builder.binary(Or, ty, kept, new)
        }
        _ => return None,
    })
}

impl Translator {
    /// Applies `component` to each component of the operands. A scalar operand goes with all of them.
    pub(super) fn component_wise(
        &mut self,
        operands: &[Id],
        mut component: impl FnMut(&mut Builder, Scalar, &[Register]) -> Option<Register>,
    ) -> Option<Vec<Register>> {
        let operands: Vec<_> = operands.iter().map(|&id| self.values.get(id as usize)).collect::<Option<_>>()?;
        let ty = *self.types.scalars(operands.first()?.ty).first()?;
        let count = operands.iter().map(|value| value.registers.len()).max()?;
        let results = (0..count).map(|at| {
            let registers = operands.iter().map(|value| value.registers.get(at).or(value.registers.first()).copied());
            component(&mut self.builder, ty, &registers.collect::<Option<Vec<_>>>()?)
        });
        results.collect()
    }

    pub(super) fn apply(&mut self, operation: Operation, operands: &[Id]) -> Option<Vec<Register>> {
        self.component_wise(operands, |builder, ty, registers| {
            Some(builder.binary(operation, ty, registers[0], registers.get(1).copied().unwrap_or(Register::ZERO)))
        })
    }

    /// The columns of a matrix. A vector is one column.
    pub(super) fn columns(&self, id: Id) -> Vec<Vec<Register>> {
        let value = self.value(id);
        let count = if let Type::Matrix(_, columns) = *self.types.get(value.ty) { columns as usize } else { 1 };
        value.registers.chunks(value.registers.len() / count).map(<[_]>::to_vec).collect()
    }

    fn rows(&self, id: Id) -> Vec<Vec<Register>> {
        let columns = self.columns(id);
        (0..columns[0].len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
    }

    fn product(&mut self, ty: Scalar, rows: &[Vec<Register>], columns: &[Vec<Register>]) -> Vec<Register> {
        let pairs = columns.iter().flat_map(|column| rows.iter().map(move |row| (row, column)));
        pairs.map(|(row, column)| self.builder.dot(ty, row, column)).collect()
    }

    pub(super) fn arithmetic(&mut self, op: Op, result: Id, operands: &[u32]) -> Option<Vec<Register>> {
        let ty = *self.types.scalars(result).first()?;
        Some(match (op, operands) {
            _ if let Some(operation) = plain_operation(op, ty) => self.apply(operation, operands)?,
            (Op::Bitcast, &[x]) => self.builder.regroup(&self.registers(x), self.component_type(x), ty),
            (Op::Any | Op::All, &[x]) => {
                let operation = if op == Op::Any { Or } else { And };
                vec![self.registers(x).into_iter().reduce(|a, b| self.builder.binary(operation, BOOL, a, b))?]
            }
            (Op::Transpose, &[x]) => self.rows(x).concat(),
            (Op::Dot | Op::VectorTimesMatrix, &[a, b]) => self.product(ty, &self.columns(a), &self.columns(b)),
            (Op::MatrixTimesVector | Op::MatrixTimesMatrix, &[a, b]) => {
                self.product(ty, &self.rows(a), &self.columns(b))
            }
            (Op::OuterProduct, &[a, b]) => self.product(ty, &self.rows(a), &self.rows(b)),
            (Op::SNegate | Op::Not | Op::IsInf | Op::Select | Op::SRem | Op::SMod | Op::FMod, _)
            | (Op::BitFieldUExtract | Op::BitFieldSExtract | Op::BitFieldInsert, _) => {
                self.component_wise(operands, |builder, ty, registers| compound(builder, op, ty, registers))?
            }
            _ => return None,
        })
    }

    pub(super) fn composite(&mut self, op: Op, result: Id, operands: &[u32]) -> Option<Vec<Register>> {
        Some(match (op, operands) {
            (Op::Undef, _) => vec![Register::UNDEFINED; self.types.size(result) as usize],
            (Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite | Op::SampledImage, parts) => {
                parts.iter().flat_map(|&part| self.registers(part)).collect()
            }
            (Op::Image, &[sampled]) => vec![self.scalar(sampled)],
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                let (ty, start) = self.types.part(self.value(whole).ty, indices)?;
                self.value(whole).registers[start..][..self.types.size(ty) as usize].to_vec()
            }
            (Op::CompositeInsert, &[part, whole, ref indices @ ..]) => {
                let (ty, start) = self.types.part(result, indices)?;
                let mut registers = self.registers(whole);
                registers[start..][..self.types.size(ty) as usize].copy_from_slice(&self.value(part).registers);
                registers
            }
            (Op::VectorShuffle, &[first, second, ref positions @ ..]) => {
                let both = [self.registers(first), self.registers(second)].concat();
                positions.iter().map(|&at| both.get(at as usize).copied().unwrap_or(Register::UNDEFINED)).collect()
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let components = self.registers(vector).into_iter().zip(0..);
                vec![
                    components
                        .fold(Register::UNDEFINED, |other, (component, at)| self.if_at(index, at, component, other)),
                ]
            }
            (Op::VectorInsertDynamic, &[vector, new, index]) => {
                let components = self.registers(vector).into_iter().zip(0..);
                components.map(|(old, at)| self.if_at(index, at, self.scalar(new), old)).collect()
            }
            _ => return None,
        })
    }

    fn if_at(&mut self, index: Id, at: u32, then: Register, otherwise: Register) -> Register {
        let is_at = self.builder.with_number(Compare(EQUAL), self.scalar(index), at);
        self.builder.select(is_at, then, otherwise)
    }
}
