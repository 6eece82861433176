//! The instructions of `GLSL.std.450`, by the formulas of its specification.

use spirv::{GlslStd450Op as Glsl, Op};

use super::Translator;
use super::types::Id;
use crate::machine::arithmetic::Operation::{self, *};
use crate::machine::arithmetic::{LESS, saturate};
use crate::machine::builder::Builder;
use crate::machine::program::Register;
use crate::machine::value::{INT, Scalar};

fn plain_operation(op: Glsl) -> Option<Operation> {
    Some(match op {
        Glsl::FMin | Glsl::NMin | Glsl::UMin => Min,
        Glsl::FMax | Glsl::NMax | Glsl::UMax => Max,
        Glsl::SMin => SignedMin,
        Glsl::SMax => SignedMax,
        Glsl::FindILsb => LowestBit,
        Glsl::FindUMsb => HighestBit,
        Glsl::Round | Glsl::RoundEven => Math(f64::round_ties_even),
        Glsl::Trunc => Math(f64::trunc),
        Glsl::FAbs => Math(f64::abs),
        Glsl::FSign => Math(|x| if x == 0.0 { 0.0 } else { x.signum() }),
        Glsl::Floor => Math(f64::floor),
        Glsl::Ceil => Math(f64::ceil),
        Glsl::Fract => Math(|x| x - x.floor()),
        Glsl::Radians => Math(f64::to_radians),
        Glsl::Degrees => Math(f64::to_degrees),
        Glsl::Sin => Math(f64::sin),
        Glsl::Cos => Math(f64::cos),
        Glsl::Tan => Math(f64::tan),
        Glsl::Asin => Math(f64::asin),
        Glsl::Acos => Math(f64::acos),
        Glsl::Atan => Math(f64::atan),
        Glsl::Sinh => Math(f64::sinh),
        Glsl::Cosh => Math(f64::cosh),
        Glsl::Tanh => Math(f64::tanh),
        Glsl::Exp => Math(f64::exp),
        Glsl::Log => Math(f64::ln),
        Glsl::Exp2 => Math(f64::exp2),
        Glsl::Log2 => Math(f64::log2),
        Glsl::Sqrt => Math(f64::sqrt),
        Glsl::InverseSqrt => Math(|x| x.sqrt().recip()),
        Glsl::Atan2 => Math2(f64::atan2),
        Glsl::Pow => Math2(|x, y| (y * x.log2()).exp2()),
        Glsl::Step => Math2(|edge, x| if x < edge { 0.0 } else { 1.0 }),
        _ => return None,
    })
}

/// One component of an instruction that takes several operations.
fn compound(builder: &mut Builder, op: Glsl, ty: Scalar, operands: &[Register]) -> Option<Register> {
    let clamp = |builder: &mut Builder, [max, min]: [Operation; 2], [x, low, high]: [Register; 3]| {
        let raised = builder.binary(max, ty, x, low);
        builder.binary(min, ty, raised, high)
    };
    Some(match (op, operands) {
        (Glsl::FClamp | Glsl::NClamp | Glsl::UClamp, &[x, low, high]) => clamp(builder, [Max, Min], [x, low, high]),
        (Glsl::SClamp, &[x, low, high]) => clamp(builder, [SignedMax, SignedMin], [x, low, high]),
        (Glsl::SSign, &[x]) => {
            let [low, high] = [ty.mask(), 1].map(|bits| builder.constant(bits));
            clamp(builder, [SignedMax, SignedMin], [x, low, high])
        }
        (Glsl::SAbs, &[x]) => {
            let negated = builder.binary(Subtract, ty, Register::ZERO, x);
            builder.binary(SignedMax, ty, x, negated)
        }
        (Glsl::FindSMsb, &[x]) => builder.highest_signed_bit(ty, x),
        (Glsl::Fma, &[a, b, c]) => builder.multiply_add(ty, a, b, c),
        (Glsl::FMix, &[x, y, t]) => {
            let rest = builder.unary(Math(|t| 1.0 - t), ty, t);
            builder.dot(ty, &[x, y], &[rest, t])
        }
        (Glsl::SmoothStep, &[low, high, x]) => {
            let [part, whole] = [x, high].map(|end| builder.binary(Subtract, ty, end, low));
            let fraction = builder.binary(Divide, ty, part, whole);
            builder.unary(Math(|x| saturate(x).powi(2) * (3.0 - 2.0 * saturate(x))), ty, fraction)
        }
        _ => return None,
    })
}

fn difference(builder: &mut Builder, ty: Scalar, a: &[Register], b: &[Register]) -> Vec<Register> {
    a.iter().zip(b).map(|(&a, &b)| builder.binary(Subtract, ty, a, b)).collect()
}

fn scaled(builder: &mut Builder, ty: Scalar, vector: &[Register], factor: Register) -> Vec<Register> {
    vector.iter().map(|&component| builder.binary(Multiply, ty, component, factor)).collect()
}

fn length(builder: &mut Builder, ty: Scalar, vector: &[Register]) -> Register {
    let square = builder.dot(ty, vector, vector);
    builder.unary(Math(f64::sqrt), ty, square)
}

/// Expands along the first column.
fn determinant(builder: &mut Builder, ty: Scalar, columns: &[Vec<Register>]) -> Register {
    let [first, rest @ ..] = columns else { return builder.real(ty, 1.0) };
    let mut sum = Register::ZERO;
    for (row, &element) in first.iter().enumerate() {
        let minor: Vec<_> = rest.iter().map(|column| [&column[..row], &column[row + 1..]].concat()).collect();
        let minor = determinant(builder, ty, &minor);
        let term = builder.binary(Multiply, ty, element, minor);
        sum = builder.binary(if row % 2 == 0 { Add } else { Subtract }, ty, sum, term);
    }
    sum
}

fn on_vectors(builder: &mut Builder, op: Glsl, ty: Scalar, operands: &[Vec<Register>]) -> Option<Vec<Register>> {
    Some(match (op, operands) {
        (Glsl::Length, [x]) => vec![length(builder, ty, x)],
        (Glsl::Distance, [a, b]) => {
            let between = difference(builder, ty, a, b);
            vec![length(builder, ty, &between)]
        }
        (Glsl::Normalize, [x]) => {
            let length = length(builder, ty, x);
            x.iter().map(|&component| builder.binary(Divide, ty, component, length)).collect()
        }
        (Glsl::Cross, [a, b]) => {
            let axes = [(1, 2), (2, 0), (0, 1)];
            axes.map(|(i, j)| determinant(builder, ty, &[vec![a[i], a[j]], vec![b[i], b[j]]])).to_vec()
        }
        (Glsl::Reflect, [incident, normal]) => {
            let cosine = builder.dot(ty, normal, incident);
            let twice = builder.binary(Add, ty, cosine, cosine);
            let change = scaled(builder, ty, normal, twice);
            difference(builder, ty, incident, &change)
        }
        (Glsl::Refract, [incident, normal, ratio]) => {
            let cosine = builder.dot(ty, normal, incident);
            let square = builder.binary(
                Math2(|ratio, cosine| 1.0 - ratio * ratio * (1.0 - cosine * cosine)),
                ty,
                ratio[0],
                cosine,
            );
            let root = builder.unary(Math(|x| x.max(0.0).sqrt()), ty, square);
            let factor = builder.multiply_add(ty, ratio[0], cosine, root);
            let [along, across] =
                [(incident, ratio[0]), (normal, factor)].map(|(vector, by)| scaled(builder, ty, vector, by));
            let is_reflected = builder.binary(Compare(LESS), ty, square, Register::ZERO);
            let bent = difference(builder, ty, &along, &across);
            bent.into_iter().map(|component| builder.select(is_reflected, Register::ZERO, component)).collect()
        }
        (Glsl::FaceForward, [normal, incident, reference]) => {
            let cosine = builder.dot(ty, reference, incident);
            let sign = builder.unary(Math(|cosine| if cosine < 0.0 { 1.0 } else { -1.0 }), ty, cosine);
            scaled(builder, ty, normal, sign)
        }
        (Glsl::ModfStruct, [x]) => {
            let parts = [Math(f64::fract), Math(f64::trunc)];
            parts
                .iter()
                .flat_map(|&part| x.iter().map(move |&x| (part, x)))
                .map(|(part, x)| builder.unary(part, ty, x))
                .collect()
        }
        (Glsl::PackHalf2x16, [pair]) => {
            let halves: Vec<_> = pair.iter().map(|&x| builder.unary(Convert(Scalar::Half), ty, x)).collect();
            builder.regroup(&halves, Scalar::Half, INT)
        }
        (Glsl::UnpackHalf2x16, [word]) => {
            let halves = builder.regroup(word, INT, Scalar::Half);
            halves.into_iter().map(|half| builder.unary(Convert(Scalar::Float), Scalar::Half, half)).collect()
        }
        (Glsl::PackDouble2x32, [words]) => builder.regroup(words, INT, Scalar::Double),
        (Glsl::UnpackDouble2x32, [double]) => builder.regroup(double, Scalar::Double, INT),
        _ => return None,
    })
}

impl Translator {
    pub(super) fn extended(&mut self, op: Op, result: Id, operands: &[u32]) -> Option<Vec<Register>> {
        let (Op::ExtInst, &[set, number, ref operands @ ..]) = (op, operands) else { return None };
        if set != self.math_set {
            return Some(Vec::new());
        }
        let op = Glsl::from_u32(number)?;
        let ty = self.component_type(operands[0]);
        match op {
            _ if let Some(operation) = plain_operation(op) => self.apply(operation, operands),
            Glsl::Determinant => {
                let columns = self.columns(operands[0]);
                Some(vec![determinant(&mut self.builder, ty, &columns)])
            }
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
                Some(self.opaque(Op::ExtInst, operands, result))
            }
            _ => {
                let vectors: Vec<_> = operands.iter().map(|&id| self.registers(id)).collect();
                on_vectors(&mut self.builder, op, ty, &vectors)
                    .or_else(|| self.component_wise(operands, |builder, ty, it| compound(builder, op, ty, it)))
            }
        }
    }
}
