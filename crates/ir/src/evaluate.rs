//! What component-wise ops compute, for constant expressions and the optimiser alike.
//!
//! A component is its bits, zero-extended from [`Scalar::bits`]. Floats are computed as doubles and rounded
//! once more, which is exact for the basic operations and gives the same bits on every host.

use crate::{Op, Scalar};
use half::f16;
use std::cmp::Ordering;

impl Scalar {
    /// The bits that a value of this type may have set.
    pub fn mask(self) -> u64 {
        if self == Self::Bool { 1 } else { u64::MAX >> (64 - self.bits()) }
    }

    /// The number that `bits` stand for.
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::F32 | Self::MinF16 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            _ if self.is_signed() => self.to_i64(bits) as f64,
            _ => bits as f64,
        }
    }

    /// Floats round to nearest. Integers round towards zero and saturate, and NaN gives 0.
    pub fn from_f64(self, value: f64) -> u64 {
        match self {
            Self::Bool => (value != 0.0).into(),
            Self::F16 => f16::from_f64_const(value).to_bits().into(),
            Self::F32 | Self::MinF16 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
            _ if self.is_signed() => {
                let highest = (self.mask() >> 1) as i64;
                self.from_i64((value as i64).clamp(-highest - 1, highest))
            }
            _ => (value as u64).min(self.mask()),
        }
    }

    /// Sign- or zero-extended; a float is rounded towards zero.
    pub fn to_i64(self, bits: u64) -> i64 {
        if self.is_float() {
            self.to_f64(bits) as i64
        } else if self.is_signed() {
            let unused = 64 - self.bits();
            (bits << unused) as i64 >> unused
        } else {
            bits as i64
        }
    }

    /// Integers wrap.
    pub fn from_i64(self, value: i64) -> u64 {
        match self {
            Self::Bool => (value != 0).into(),
            Self::F32 | Self::MinF16 => (value as f32).to_bits().into(),
            Self::F16 | Self::F64 => self.from_f64(value as f64),
            _ => value as u64 & self.mask(),
        }
    }

    fn compare(self, x: u64, y: u64) -> Option<Ordering> {
        if self.is_float() {
            self.to_f64(x).partial_cmp(&self.to_f64(y))
        } else if self.is_signed() {
            Some(self.to_i64(x).cmp(&self.to_i64(y)))
        } else {
            Some(x.cmp(&y))
        }
    }
}

/// One component of `op`, whose first operand has components of type `operand`.
///
/// `None` if the op is not component-wise, or for an integer division by zero.
pub fn evaluate(op: Op, result: Scalar, operand: Scalar, arguments: &[u64]) -> Option<u64> {
    let order = |x, y| operand.compare(x, y);
    Some(match (op, arguments) {
        (Op::Convert, &[x]) => convert(result, operand, x),
        (Op::Bitcast | Op::Precise | Op::NonUniform, &[x]) => x,
        (Op::Select, &[condition, then, otherwise]) => [otherwise, then][usize::from(condition != 0)],
        (Op::Equal, &[x, y]) => order(x, y).is_some_and(Ordering::is_eq).into(),
        (Op::NotEqual, &[x, y]) => order(x, y).is_none_or(Ordering::is_ne).into(),
        (Op::Less, &[x, y]) => order(x, y).is_some_and(Ordering::is_lt).into(),
        (Op::LessEqual, &[x, y]) => order(x, y).is_some_and(Ordering::is_le).into(),
        (Op::Greater, &[x, y]) => order(x, y).is_some_and(Ordering::is_gt).into(),
        (Op::GreaterEqual, &[x, y]) => order(x, y).is_some_and(Ordering::is_ge).into(),
        (Op::IsNan, &[x]) => operand.to_f64(x).is_nan().into(),
        (Op::IsInf, &[x]) => operand.to_f64(x).is_infinite().into(),
        (Op::IsFinite, &[x]) => operand.to_f64(x).is_finite().into(),
        (Op::HalfToFloat, &[x]) => convert(result, Scalar::F16, x & 0xffff),
        (Op::FloatToHalf, &[x]) => float_to_half(operand.to_f64(x))?,
        (Op::MakeDouble, &[low, high]) => high << 32 | low,
        (Op::DoubleLow, &[x]) => x & 0xffff_ffff,
        (Op::DoubleHigh, &[x]) => x >> 32,
        _ if operand.is_float() => {
            let mut numbers = [0.0; 3];
            let numbers = numbers.get_mut(..arguments.len())?;
            for (number, &bits) in numbers.iter_mut().zip(arguments) {
                *number = operand.to_f64(bits);
            }
            let value = float(op, numbers, |value| operand.to_f64(operand.from_f64(value)))?;
            // Hosts disagree on the sign of a new NaN.
            result.from_f64(if value.is_nan() { f64::NAN } else { value })
        }
        _ => integer(op, operand, arguments)? & result.mask(),
    })
}

fn convert(to: Scalar, from: Scalar, bits: u64) -> u64 {
    match (from, to) {
        _ if from == to => bits,
        _ if from.is_float() => to.from_f64(from.to_f64(bits)),
        (Scalar::U64, Scalar::F32 | Scalar::MinF16) => (bits as f32).to_bits().into(),
        (Scalar::U64, Scalar::F16 | Scalar::F64) => to.from_f64(bits as f64),
        _ => to.from_i64(from.to_i64(bits)),
    }
}

/// Drivers round towards zero or to nearest, so only a value on which both agree has one answer.
fn float_to_half(value: f64) -> Option<u64> {
    let bits = Scalar::F16.from_f64(value);
    (Scalar::F16.to_f64(bits).abs() <= value.abs()).then_some(bits)
}

/// `round` rounds an intermediate result to the operands' type.
fn float(op: Op, arguments: &[f64], round: impl Fn(f64) -> f64) -> Option<f64> {
    Some(match (op, arguments) {
        (Op::Negate, &[x]) => -x,
        (Op::Add, &[x, y]) => x + y,
        (Op::Subtract, &[x, y]) => x - y,
        (Op::Multiply, &[x, y]) => x * y,
        (Op::Divide, &[x, y]) => x / y,
        (Op::Remainder, &[x, y]) => libm::fmod(x, y),
        (Op::Abs, &[x]) => x.abs(),
        (Op::Min, &[x, y]) => libm::fmin(x, y),
        (Op::Max, &[x, y]) => libm::fmax(x, y),
        (Op::Clamp, &[x, low, high]) => libm::fmin(libm::fmax(x, low), high),
        (Op::Saturate, &[x]) => saturate(x),
        (Op::Sign, &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        (Op::Floor, &[x]) => libm::floor(x),
        (Op::Ceil, &[x]) => libm::ceil(x),
        (Op::Round, &[x]) => libm::roundeven(x),
        (Op::Trunc, &[x]) => libm::trunc(x),
        (Op::Frac, &[x]) => x - libm::floor(x),
        (Op::Sqrt, &[x]) => libm::sqrt(x),
        (Op::Rsqrt, &[x]) => 1.0 / libm::sqrt(x),
        (Op::Exp, &[x]) => libm::exp(x),
        (Op::Exp2, &[x]) => libm::exp2(x),
        (Op::Log, &[x]) => libm::log(x),
        (Op::Log2, &[x]) => libm::log2(x),
        (Op::Pow, &[x, y]) => libm::pow(x, y),
        (Op::Sin, &[x]) => libm::sin(x),
        (Op::Cos, &[x]) => libm::cos(x),
        (Op::Tan, &[x]) => libm::tan(x),
        (Op::Asin, &[x]) => libm::asin(x),
        (Op::Acos, &[x]) => libm::acos(x),
        (Op::Atan, &[x]) => libm::atan(x),
        (Op::Atan2, &[y, x]) => libm::atan2(y, x),
        (Op::Sinh, &[x]) => libm::sinh(x),
        (Op::Cosh, &[x]) => libm::cosh(x),
        (Op::Tanh, &[x]) => libm::tanh(x),
        (Op::Mad, &[x, y, z]) => round(x * y) + z,
        (Op::Fma, &[x, y, z]) => libm::fma(x, y, z),
        (Op::Lerp, &[x, y, t]) => x + round(t * round(y - x)),
        (Op::Step, &[edge, x]) => f64::from(u8::from(x.partial_cmp(&edge) != Some(Ordering::Less))),
        (Op::Smoothstep, &[low, high, x]) => {
            let t = saturate((x - low) / (high - low));
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}

/// NaN gives 0.
fn saturate(x: f64) -> f64 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

/// The result may have bits set above its width.
fn integer(op: Op, scalar: Scalar, arguments: &[u64]) -> Option<u64> {
    let signed = |bits| scalar.to_i64(bits);
    let is_negative = |bits| scalar.is_signed() && signed(bits) < 0;
    let min = |x, y| if scalar.compare(x, y) == Some(Ordering::Less) { x } else { y };
    let max = |x, y| if scalar.compare(x, y) == Some(Ordering::Less) { y } else { x };
    let count_mask = u64::from(scalar.bits() - 1);
    Some(match (op, arguments) {
        (Op::Negate, &[x]) => x.wrapping_neg(),
        (Op::Not, &[x]) => !x,
        (Op::Add, &[x, y]) => x.wrapping_add(y),
        (Op::Subtract, &[x, y]) => x.wrapping_sub(y),
        (Op::Multiply, &[x, y]) => x.wrapping_mul(y),
        (Op::Divide | Op::Remainder, &[_, 0]) => return None,
        (Op::Divide, &[x, y]) if scalar.is_signed() => signed(x).wrapping_div(signed(y)) as u64,
        (Op::Divide, &[x, y]) => x / y,
        (Op::Remainder, &[x, y]) if scalar.is_signed() => signed(x).wrapping_rem(signed(y)) as u64,
        (Op::Remainder, &[x, y]) => x % y,
        (Op::And, &[x, y]) => x & y,
        (Op::Or, &[x, y]) => x | y,
        (Op::Xor, &[x, y]) => x ^ y,
        (Op::ShiftLeft, &[x, count]) => x << (count & count_mask),
        (Op::ShiftRight, &[x, count]) if scalar.is_signed() => (signed(x) >> (count & count_mask)) as u64,
        (Op::ShiftRight, &[x, count]) => x >> (count & count_mask),
        (Op::Abs, &[x]) if is_negative(x) => x.wrapping_neg(),
        (Op::Abs, &[x]) => x,
        (Op::Min, &[x, y]) => min(x, y),
        (Op::Max, &[x, y]) => max(x, y),
        (Op::Clamp, &[x, low, high]) => min(max(x, low), high),
        (Op::Sign, &[x]) if is_negative(x) => u64::MAX,
        (Op::Sign, &[x]) => (x != 0).into(),
        (Op::Mad, &[x, y, z]) => x.wrapping_mul(y).wrapping_add(z),
        (Op::CountBits, &[x]) => x.count_ones().into(),
        (Op::FirstBitHigh, &[x]) => {
            let x = if is_negative(x) { !x & scalar.mask() } else { x };
            x.checked_ilog2().map_or(u64::MAX, u64::from)
        }
        (Op::FirstBitLow, &[0]) => u64::MAX,
        (Op::FirstBitLow, &[x]) => x.trailing_zeros().into(),
        (Op::ReverseBits, &[x]) => x.reverse_bits() >> (64 - scalar.bits()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scalar::*;

    #[test]
    fn integers_wrap_and_keep_their_sign() {
        let minus = |value: i64| I32.from_i64(-value);
        assert_eq!(evaluate(Op::Add, U16, U16, &[0xffff, 2]), Some(1));
        assert_eq!(evaluate(Op::Divide, I32, I32, &[minus(7), 2]), Some(minus(3)));
        assert_eq!(evaluate(Op::Remainder, I32, I32, &[minus(7), 2]), Some(minus(1)));
        assert_eq!(evaluate(Op::Divide, I32, I32, &[0x8000_0000, minus(1)]), Some(0x8000_0000));
        assert_eq!(evaluate(Op::Divide, U32, U32, &[1, 0]), None);
        assert_eq!(evaluate(Op::ShiftRight, I32, I32, &[minus(8), 33]), Some(minus(4)));
        assert_eq!(evaluate(Op::FirstBitHigh, U32, I32, &[minus(1)]), Some(0xffff_ffff));
        assert_eq!(evaluate(Op::Less, Bool, U64, &[1, u64::MAX]), Some(1));
        assert_eq!(evaluate(Op::Not, Bool, Bool, &[1]), Some(0));
    }

    #[test]
    fn only_not_equal_is_true_of_nan() {
        let nan = u64::from(f32::NAN.to_bits());
        assert_eq!(evaluate(Op::NotEqual, Bool, F32, &[nan, nan]), Some(1));
        assert_eq!(evaluate(Op::GreaterEqual, Bool, F32, &[nan, nan]), Some(0));
        assert_eq!(evaluate(Op::Min, F32, F32, &[nan, 0x3f80_0000]), Some(0x3f80_0000));
        assert_eq!(evaluate(Op::Saturate, F32, F32, &[nan]), Some(0));
    }

    #[test]
    fn conversions_round_and_saturate() {
        assert_eq!(evaluate(Op::Convert, I32, F32, &[F32.from_f64(-2.9)]), Some(0xffff_fffe));
        assert_eq!(evaluate(Op::Convert, I16, F32, &[F32.from_f64(1e9)]), Some(0x7fff));
        assert_eq!(evaluate(Op::Convert, F32, U64, &[u64::MAX]), Some(0x5f80_0000));
        assert_eq!(evaluate(Op::Convert, U64, I16, &[0xffff]), Some(u64::MAX));
        assert_eq!(evaluate(Op::Convert, F16, Bool, &[1]), Some(0x3c00));
    }
}
