//! Operators, conversions and the math library.

use super::Body;
use crate::binary::{Id, Words};
use hlslc_ir::{Constant, Inst, Op, Scalar, Type, TypeId, Value};
use spirv::{Capability, GlslStd450Op as Glsl, Op as Spv, PackedVectorFormat};

/// Picks among the instructions for floats, signed integers and unsigned integers.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

fn operator(op: Op, scalar: Scalar) -> Option<Spv> {
    use Spv::*;
    if scalar == Scalar::Bool {
        return Some(match op {
            Op::Not => LogicalNot,
            Op::And => LogicalAnd,
            Op::Or => LogicalOr,
            Op::Xor | Op::NotEqual => LogicalNotEqual,
            Op::Equal => LogicalEqual,
            _ => return None,
        });
    }
    let choices = match op {
        Op::Negate => [FNegate, SNegate, SNegate],
        Op::Not => [Not; 3],
        Op::Add => [FAdd, IAdd, IAdd],
        Op::Subtract => [FSub, ISub, ISub],
        Op::Multiply => [FMul, IMul, IMul],
        Op::Divide => [FDiv, SDiv, UDiv],
        Op::Remainder => [FRem, SRem, UMod],
        Op::And => [BitwiseAnd; 3],
        Op::Or => [BitwiseOr; 3],
        Op::Xor => [BitwiseXor; 3],
        Op::ShiftLeft => [ShiftLeftLogical; 3],
        Op::ShiftRight => [ShiftRightLogical, ShiftRightArithmetic, ShiftRightLogical],
        Op::Equal => [FOrdEqual, IEqual, IEqual],
        Op::NotEqual => [FUnordNotEqual, INotEqual, INotEqual],
        Op::Less => [FOrdLessThan, SLessThan, ULessThan],
        Op::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual],
        Op::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan],
        Op::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual],
        _ => return None,
    };
    Some(by_kind(scalar, choices))
}

fn library_function(op: Op, scalar: Scalar, ignores_nan: bool) -> Option<Glsl> {
    use Glsl::*;
    let float = |careful, careless| if ignores_nan { careless } else { careful };
    Some(match op {
        Op::Abs => by_kind(scalar, [FAbs, SAbs, SAbs]),
        Op::Min => by_kind(scalar, [float(NMin, FMin), SMin, UMin]),
        Op::Max => by_kind(scalar, [float(NMax, FMax), SMax, UMax]),
        Op::Clamp | Op::Saturate => by_kind(scalar, [float(NClamp, FClamp), SClamp, UClamp]),
        Op::Sign => by_kind(scalar, [FSign, SSign, SSign]),
        Op::FirstBitHigh => by_kind(scalar, [FindUMsb, FindSMsb, FindUMsb]),
        Op::FirstBitLow => FindILsb,
        Op::Floor => Floor,
        Op::Ceil => Ceil,
        Op::Round => RoundEven,
        Op::Trunc => Trunc,
        Op::Frac => Fract,
        Op::Sqrt => Sqrt,
        Op::Rsqrt => InverseSqrt,
        Op::Exp => Exp,
        Op::Exp2 => Exp2,
        Op::Log => Log,
        Op::Log2 => Log2,
        Op::Pow => Pow,
        Op::Sin => Sin,
        Op::Cos => Cos,
        Op::Tan => Tan,
        Op::Asin => Asin,
        Op::Acos => Acos,
        Op::Atan => Atan,
        Op::Atan2 => Atan2,
        Op::Sinh => Sinh,
        Op::Cosh => Cosh,
        Op::Tanh => Tanh,
        Op::Mad | Op::Fma => Fma,
        Op::Lerp => FMix,
        Op::Step => Step,
        Op::Smoothstep => SmoothStep,
        Op::Cross => Cross,
        Op::Length => Length,
        Op::Distance => Distance,
        Op::Normalize => Normalize,
        Op::Reflect => Reflect,
        Op::Refract => Refract,
        Op::Determinant => Determinant,
        _ => return None,
    })
}

/// The bits of 1.
fn one(scalar: Scalar) -> u64 {
    match (scalar.is_float(), scalar.bits()) {
        (false, _) => 1,
        (true, 16) => 0x3c00,
        (true, 32) => 1f32.to_bits().into(),
        (true, _) => 1f64.to_bits(),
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

    pub(super) fn arithmetic(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let scalar = self.scalar(self.type_of(operands[0]));
        let Some(op) = operator(inst.op, scalar) else {
            return match inst.op {
                Op::Convert => self.convert(inst.ty, operands[0]),
                Op::Bitcast => self.bitcast(inst.ty, operands[0]),
                _ => self.unsupported(inst.op),
            };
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
            let operands = [x, self.writer.splat(ty, one(to)), self.writer.splat(ty, 0)];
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

    pub(super) fn math(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let scalar = self.scalar(self.type_of(operands[0]));
        let mut ids = self.values(operands);
        if inst.op == Op::Saturate {
            ids.extend([0, one(scalar)].map(|bits| self.writer.splat(inst.ty, bits)));
        }
        if inst.op == Op::Mad && self.is_precise(inst) {
            let product = self.emit_exact(Spv::FMul, inst, &ids[..2]);
            return self.emit_exact(Spv::FAdd, inst, &[product, ids[2]]);
        }
        if let Some(function) = library_function(inst.op, scalar, self.writer.options.finite_math_only) {
            return self.glsl(function, inst.ty, &ids);
        }
        let op = match inst.op {
            Op::IsNan => Spv::IsNan,
            Op::IsInf => Spv::IsInf,
            Op::CountBits => Spv::BitCount,
            Op::ReverseBits => Spv::BitReverse,
            Op::Any => Spv::Any,
            Op::All => Spv::All,
            Op::Transpose => Spv::Transpose,
            Op::Dot => return self.emit_exact(Spv::Dot, inst, &ids),
            // Matrices are transposed, so the factors change places.
            Op::MatrixMultiply => {
                let op = match [0, 1].map(|at| self.module.types[self.type_of(operands[at])]) {
                    [Type::Vector(..), _] => Spv::MatrixTimesVector,
                    [_, Type::Vector(..)] => Spv::VectorTimesMatrix,
                    _ => Spv::MatrixTimesMatrix,
                };
                return self.emit_exact(op, inst, &[ids[1], ids[0]]);
            }
            _ => return self.packed(inst, &ids),
        };
        self.emit(op, inst.ty, &ids)
    }

    /// Ops on several numbers in one word, or on one in two. Their operands are scalars.
    fn packed(&mut self, inst: &Inst, ids: &[Id]) -> Id {
        match inst.op {
            Op::HalfToFloat => {
                let (pair, set) = (self.writer.vector(Scalar::F32, 2), self.writer.binary.import("GLSL.std.450"));
                let halves = self.emit_as(Spv::ExtInst, pair, &[set, Glsl::UnpackHalf2x16 as u32, ids[0]]);
                self.emit(Spv::CompositeExtract, inst.ty, &[halves, 0])
            }
            Op::FloatToHalf => {
                let (pair, zero) = (self.writer.vector(Scalar::F32, 2), self.writer.splat(TypeId::F32, 0));
                let floats = self.emit_as(Spv::CompositeConstruct, pair, &[ids[0], zero]);
                self.glsl(Glsl::PackHalf2x16, inst.ty, &[floats])
            }
            Op::MakeDouble => {
                let pair = self.writer.vector(Scalar::U32, 2);
                let words = self.emit_as(Spv::CompositeConstruct, pair, ids);
                self.emit(Spv::Bitcast, inst.ty, &[words])
            }
            Op::DoubleLow | Op::DoubleHigh => {
                let pair = self.writer.vector(Scalar::U32, 2);
                let words = self.emit_as(Spv::Bitcast, pair, ids);
                self.emit(Spv::CompositeExtract, inst.ty, &[words, (inst.op == Op::DoubleHigh).into()])
            }
            Op::Dot4AddPacked => {
                self.writer.require(Capability::DotProduct);
                self.writer.require(Capability::DotProductInput4x8BitPacked);
                let op = if self.scalar(inst.ty).is_signed() { Spv::SDot } else { Spv::UDot };
                let product =
                    self.emit(op, inst.ty, &[ids[0], ids[1], PackedVectorFormat::PackedVectorFormat4x8Bit as u32]);
                self.emit(Spv::IAdd, inst.ty, &[product, ids[2]])
            }
            _ => self.unsupported(inst.op),
        }
    }
}
