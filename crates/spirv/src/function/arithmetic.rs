//! Operators and conversions.

use super::Body;
use crate::binary::{Id, Words};
use hlslc_ir::{Constant, Inst, Op, Scalar, TypeId, Value, family};
use spirv::Op as Spv;

/// Picks among the instructions for floats, signed integers and unsigned integers.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

impl Body<'_, '_> {
    /// Whether a cast only relabels an integer.
    pub(super) fn changes_only_sign(&self, cast: &Inst) -> bool {
        let (from, to) = (self.scalar(self.type_of(self.function.list(cast.operands)[0])), self.scalar(cast.ty));
        from.is_integer() && to.is_integer() && from.bits() == to.bits()
    }

    pub(super) fn is_pending_cast(&self, value: Value) -> bool {
        self.is_pending(value)
            && self.function.definition(value).is_some_and(|it| matches!(it.op, Op::Convert | Op::Bitcast))
    }

    /// `value`, for an instruction that does not care whether an integer's type is signed.
    pub(super) fn either_sign(&mut self, value: Value) -> Id {
        match self.function.definition(value) {
            Some(cast) if self.is_pending_cast(value) => self.value(self.function.list(cast.operands)[0]),
            _ => self.value(value),
        }
    }

    pub(super) fn arithmetic(&mut self, op: family::Arithmetic, inst: &Inst, operands: &[Value]) -> Id {
        use {Spv::*, family::Arithmetic as Operator};
        let scalar = self.scalar(self.type_of(operands[0]));
        let is_bool = scalar == Scalar::Bool;
        let op = match op {
            Operator::Convert => return self.convert(inst.ty, operands[0]),
            Operator::Bitcast => return self.bitcast(inst.ty, operands[0]),
            Operator::Not if is_bool => LogicalNot,
            Operator::And if is_bool => LogicalAnd,
            Operator::Or if is_bool => LogicalOr,
            Operator::Xor | Operator::NotEqual if is_bool => LogicalNotEqual,
            Operator::Equal if is_bool => LogicalEqual,
            Operator::Negate => by_kind(scalar, [FNegate, SNegate, SNegate]),
            Operator::Not => Not,
            Operator::Add => by_kind(scalar, [FAdd, IAdd, IAdd]),
            Operator::Subtract => by_kind(scalar, [FSub, ISub, ISub]),
            Operator::Multiply => by_kind(scalar, [FMul, IMul, IMul]),
            Operator::Divide => by_kind(scalar, [FDiv, SDiv, UDiv]),
            Operator::Remainder => by_kind(scalar, [FRem, SRem, UMod]),
            Operator::And => BitwiseAnd,
            Operator::Or => BitwiseOr,
            Operator::Xor => BitwiseXor,
            Operator::ShiftLeft => ShiftLeftLogical,
            Operator::ShiftRight if scalar.is_signed() => ShiftRightArithmetic,
            Operator::ShiftRight => ShiftRightLogical,
            Operator::Equal => by_kind(scalar, [FOrdEqual, IEqual, IEqual]),
            Operator::NotEqual => by_kind(scalar, [FUnordNotEqual, INotEqual, INotEqual]),
            Operator::Less => by_kind(scalar, [FOrdLessThan, SLessThan, ULessThan]),
            Operator::LessEqual => by_kind(scalar, [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual]),
            Operator::Greater => by_kind(scalar, [FOrdGreaterThan, SGreaterThan, UGreaterThan]),
            Operator::GreaterEqual => by_kind(scalar, [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual]),
        };
        let ids = match (op, operands) {
            (_, &[x]) => Words::from_slice(&[self.either_sign(x)]),
            (Spv::UDiv | Spv::UMod, _) => self.values(operands),
            (Spv::ShiftLeftLogical | Spv::ShiftRightLogical | Spv::ShiftRightArithmetic, &[x, count]) => {
                Words::from_slice(&[self.either_sign(x), self.shift_count(count, scalar)])
            }
            (Spv::FMul, &[x, y]) if let Some((vector, factor)) = self.scaling(x, y) => {
                let operands = [self.value(vector), self.value(factor)];
                return self.emit_exact(Spv::VectorTimesScalar, inst, &operands);
            }
            _ => operands.iter().map(|&operand| self.either_sign(operand)).collect(),
        };
        self.emit_exact(op, inst, &ids)
    }

    /// A vector and the scalar that the other factor repeats.
    fn scaling(&self, x: Value, y: Value) -> Option<(Value, Value)> {
        self.splatted(y).map(|factor| (x, factor)).or_else(|| self.splatted(x).map(|factor| (y, factor)))
    }

    /// SPIR-V leaves a count past the width undefined.
    fn shift_count(&mut self, count: Value, scalar: Scalar) -> Id {
        let (ty, mask) = (self.type_of(count), u64::from(scalar.bits() - 1));
        if let Some(bits) = self.module.constants.bits(count) {
            return self.writer.splat(ty, bits & mask);
        }
        if self.upper_bound(count, 4) <= mask {
            return self.either_sign(count);
        }
        let operands = [self.either_sign(count), self.writer.splat(ty, mask)];
        self.emit(Spv::BitwiseAnd, ty, &operands)
    }

    /// A number that no component of an integer exceeds as unsigned, from a look `depth` instructions back.
    fn upper_bound(&self, value: Value, depth: u32) -> u64 {
        let bound = |&operand: &Value| self.upper_bound(operand, depth - 1);
        match (self.module.constants.get(value), self.function.definition(value)) {
            (Some(&Constant::Scalar(bits)), _) => bits,
            (Some(Constant::Composite(parts)), _) if depth > 0 => parts.iter().map(bound).max().unwrap_or(0),
            (_, Some(inst)) if depth > 0 => match (inst.op, self.function.list(inst.operands)) {
                (Op::And, operands) => operands.iter().map(bound).min().unwrap_or(u64::MAX),
                (Op::Construct, operands) => operands.iter().map(bound).max().unwrap_or(u64::MAX),
                (Op::Convert, [x]) if self.changes_only_sign(inst) => bound(x),
                (Op::Multiply, [x, y]) => bound(x).saturating_mul(bound(y)),
                (Op::ShiftLeft, [x, count]) if bound(count) < 16 => bound(x).saturating_mul(1 << bound(count)),
                (Op::Remainder, [_, y]) if self.scalar(inst.ty).is_unsigned() => bound(y).wrapping_sub(1),
                _ => u64::MAX,
            },
            _ => u64::MAX,
        }
    }

    pub(super) fn bitcast(&mut self, ty: TypeId, value: Value) -> Id {
        let source = match self.function.definition(value) {
            Some(cast) if self.is_pending_cast(value) => self.function.list(cast.operands)[0],
            _ => value,
        };
        let id = self.value(source);
        if self.writer.ty(self.type_of(source)) == self.writer.ty(ty) { id } else { self.emit(Spv::Bitcast, ty, &[id]) }
    }

    fn convert(&mut self, ty: TypeId, value: Value) -> Id {
        let source = self.type_of(value);
        let (from, to) = (self.scalar(source), self.scalar(ty));
        if from.is_float() == to.is_float()
            && from.bits() == to.bits()
            && (from == Scalar::Bool) == (to == Scalar::Bool)
        {
            return self.bitcast(ty, value);
        }
        let x = self.either_sign(value);
        if from == Scalar::Bool {
            let operands = [x, self.writer.splat(ty, to.from_i64(1)), self.writer.splat(ty, 0)];
            return self.emit(Spv::Select, ty, &operands);
        }
        if to == Scalar::Bool {
            let zero = self.writer.splat(source, 0);
            return self.emit(if from.is_float() { Spv::FUnordNotEqual } else { Spv::INotEqual }, ty, &[x, zero]);
        }
        let op = match (from.is_float(), to.is_float()) {
            (true, _) => by_kind(to, [Spv::FConvert, Spv::ConvertFToS, Spv::ConvertFToU]),
            (false, true) => by_kind(from, [Spv::FConvert, Spv::ConvertSToF, Spv::ConvertUToF]),
            (false, false) if from.is_signed() || to.is_signed() && to.bits() < from.bits() => Spv::SConvert,
            (false, false) if to.is_unsigned() => Spv::UConvert,
            // `OpUConvert` gives only unsigned types.
            (false, false) => {
                let length = self.module.types.element_count(ty).unwrap_or(1);
                let unsigned = self.writer.vector(if to.bits() == 64 { Scalar::U64 } else { Scalar::U32 }, length);
                let wide = self.emit_as(Spv::UConvert, unsigned, &[x]);
                return self.emit(Spv::Bitcast, ty, &[wide]);
            }
        };
        self.emit(op, ty, &[x])
    }
}
