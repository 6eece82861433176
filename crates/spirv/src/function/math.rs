//! The math library, and ops on whole vectors and matrices.

use super::arithmetic::by_kind;
use super::{Body, replaced_earlier};
use crate::binary::Id;
use hlslc_ir::{Inst, Scalar, Type, TypeId, Value, family};
use spirv::{Capability, GlslStd450Op as Glsl, Op as Spv, PackedVectorFormat};

impl Body<'_, '_> {
    pub(super) fn math(&mut self, op: family::Math, inst: &Inst, operands: &[Value]) -> Id {
        use family::Math::*;
        let scalar = self.scalar(self.type_of(operands[0]));
        let mut ids = self.values(operands);
        let ignores_nan = self.writer.options.finite_math_only;
        let float = |careful, careless| if ignores_nan { careless } else { careful };
        let function = match op {
            Abs => by_kind(scalar, [Glsl::FAbs, Glsl::SAbs, Glsl::SAbs]),
            Min => by_kind(scalar, [float(Glsl::NMin, Glsl::FMin), Glsl::SMin, Glsl::UMin]),
            Max => by_kind(scalar, [float(Glsl::NMax, Glsl::FMax), Glsl::SMax, Glsl::UMax]),
            Clamp => by_kind(scalar, [float(Glsl::NClamp, Glsl::FClamp), Glsl::SClamp, Glsl::UClamp]),
            Saturate => {
                ids.extend([0, 1].map(|bound| self.writer.splat(inst.ty, scalar.from_i64(bound))));
                float(Glsl::NClamp, Glsl::FClamp)
            }
            Sign => by_kind(scalar, [Glsl::FSign, Glsl::SSign, Glsl::SSign]),
            Floor => Glsl::Floor,
            Ceil => Glsl::Ceil,
            Round => Glsl::RoundEven,
            Trunc => Glsl::Trunc,
            Frac => Glsl::Fract,
            Sqrt => Glsl::Sqrt,
            Rsqrt => Glsl::InverseSqrt,
            Exp => Glsl::Exp,
            Exp2 => Glsl::Exp2,
            Log => Glsl::Log,
            Log2 => Glsl::Log2,
            Pow => Glsl::Pow,
            Sin => Glsl::Sin,
            Cos => Glsl::Cos,
            Tan => Glsl::Tan,
            Asin => Glsl::Asin,
            Acos => Glsl::Acos,
            Atan => Glsl::Atan,
            Atan2 => Glsl::Atan2,
            Sinh => Glsl::Sinh,
            Cosh => Glsl::Cosh,
            Tanh => Glsl::Tanh,
            Mad if self.is_precise(inst) => {
                let product = self.emit_exact(Spv::FMul, inst, &ids[..2]);
                return self.emit_exact(Spv::FAdd, inst, &[product, ids[2]]);
            }
            Mad | Fma => Glsl::Fma,
            Lerp => Glsl::FMix,
            Step => Glsl::Step,
            Smoothstep => Glsl::SmoothStep,
            FirstBitHigh => by_kind(scalar, [Glsl::FindUMsb, Glsl::FindSMsb, Glsl::FindUMsb]),
            FirstBitLow => Glsl::FindILsb,
            IsNan => return self.emit(Spv::IsNan, inst.ty, &ids),
            IsInf => return self.emit(Spv::IsInf, inst.ty, &ids),
            CountBits => return self.emit(Spv::BitCount, inst.ty, &ids),
            ReverseBits => return self.emit(Spv::BitReverse, inst.ty, &ids),
            // Expansion has left these five with scalars, which SPIR-V handles as pairs.
            HalfToFloat => {
                let pair = self.writer.vector(Scalar::F32, 2);
                let set = self.writer.binary.import("GLSL.std.450");
                let halves = self.emit_as(Spv::ExtInst, pair, &[set, Glsl::UnpackHalf2x16 as u32, ids[0]]);
                return self.emit(Spv::CompositeExtract, inst.ty, &[halves, 0]);
            }
            FloatToHalf => {
                let pair = self.writer.vector(Scalar::F32, 2);
                let zero = self.writer.splat(TypeId::F32, 0);
                ids[0] = self.emit_as(Spv::CompositeConstruct, pair, &[ids[0], zero]);
                Glsl::PackHalf2x16
            }
            MakeDouble => {
                let pair = self.writer.vector(Scalar::U32, 2);
                let words = self.emit_as(Spv::CompositeConstruct, pair, &ids);
                return self.emit(Spv::Bitcast, inst.ty, &[words]);
            }
            DoubleLow | DoubleHigh => {
                let pair = self.writer.vector(Scalar::U32, 2);
                let words = self.emit_as(Spv::Bitcast, pair, &ids);
                return self.emit(Spv::CompositeExtract, inst.ty, &[words, (op == DoubleHigh).into()]);
            }
            IsFinite => replaced_earlier(inst.op),
        };
        self.glsl(function, inst.ty, &ids)
    }

    pub(super) fn geometry(&mut self, op: family::Geometry, inst: &Inst, operands: &[Value]) -> Id {
        use family::Geometry::*;
        let ids = self.values(operands);
        match op {
            Dot => self.emit_exact(Spv::Dot, inst, &ids),
            Any => self.emit(Spv::Any, inst.ty, &ids),
            All => self.emit(Spv::All, inst.ty, &ids),
            Cross => self.glsl(Glsl::Cross, inst.ty, &ids),
            Length => self.glsl(Glsl::Length, inst.ty, &ids),
            Distance => self.glsl(Glsl::Distance, inst.ty, &ids),
            Normalize => self.glsl(Glsl::Normalize, inst.ty, &ids),
            Reflect => self.glsl(Glsl::Reflect, inst.ty, &ids),
            Refract => self.glsl(Glsl::Refract, inst.ty, &ids),
            Determinant => self.glsl(Glsl::Determinant, inst.ty, &ids),
            Transpose => self.emit(Spv::Transpose, inst.ty, &ids),
            // Matrices are transposed, so the factors change places.
            MatrixMultiply => {
                let instruction = match [0, 1].map(|at| self.module.types[self.type_of(operands[at])]) {
                    [Type::Vector(..), _] => Spv::MatrixTimesVector,
                    [_, Type::Vector(..)] => Spv::VectorTimesMatrix,
                    _ => Spv::MatrixTimesMatrix,
                };
                self.emit_exact(instruction, inst, &[ids[1], ids[0]])
            }
            Dot4AddPacked => {
                self.writer.require(Capability::DotProduct);
                self.writer.require(Capability::DotProductInput4x8BitPacked);
                let instruction = if self.scalar(inst.ty).is_signed() { Spv::SDot } else { Spv::UDot };
                let format = PackedVectorFormat::PackedVectorFormat4x8Bit as u32;
                let product = self.emit(instruction, inst.ty, &[ids[0], ids[1], format]);
                self.emit(Spv::IAdd, inst.ty, &[product, ids[2]])
            }
            // The IR has no 8-bit type, so the bytes exist only here.
            Pack4x8 => {
                self.writer.require(Capability::Int8);
                let byte = self.writer.binary.intern(Spv::TypeInt, None, &[8, 0]);
                let vector = self.writer.binary.intern(Spv::TypeVector, None, &[byte, 4]);
                let bytes = self.emit_as(Spv::UConvert, vector, &ids);
                self.emit(Spv::Bitcast, inst.ty, &[bytes])
            }
            Dot2Add | Msad | Unpack4x8 | Pack4x8ClampSigned | Pack4x8ClampUnsigned => replaced_earlier(inst.op),
        }
    }
}
