//! The operations that compute one scalar from others.

use fastrand::Rng;

use super::value::{BOOL, INT, Scalar, Value};

/// The outcomes of a comparison, as bits. A predicate is the set of those for which it holds, as in LLVM's `fcmp`.
pub const EQUAL: u8 = 1;
pub const GREATER: u8 = 2;
pub const LESS: u8 = 4;
pub const UNORDERED: u8 = 8;

/// What an operation does depends on the type of its operands: `Add` adds floats or integers.
#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    SignedDivide,
    Remainder,
    SignedRemainder,
    Min,
    SignedMin,
    Max,
    SignedMax,
    Compare(u8),
    SignedCompare(u8),
    /// The source is unsigned if it is an integer, and so is the result.
    Convert(Scalar),
    SignedConvert(Scalar),
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    ReverseBits,
    CountBits,
    /// All ones where no bit is set.
    LowestBit,
    HighestBit,
    Math(fn(f64) -> f64),
    Math2(fn(f64, f64) -> f64),
}

/// How results that a float cannot hold are treated.
#[derive(Clone, Default)]
pub struct Rounding {
    /// Moves each inexact result by up to two units in the last place, as another legal order of operations might.
    pub noise: Option<Rng>,
    /// Makes NaNs and infinities undefined, as they are to a compiler with fast math.
    pub is_finite_only: bool,
}

impl Rounding {
    fn round(&mut self, ty: Scalar, exact: f64) -> Option<u64> {
        let bits = ty.rounded(exact);
        let rounded = ty.real(bits);
        if !rounded.is_finite() {
            return if self.is_finite_only { None } else { Some(bits) };
        }
        match &mut self.noise {
            Some(noise) if rounded != exact => {
                let moved = bits.wrapping_add_signed(noise.i64(-2..=2)) & ty.mask();
                Some(if ty.real(moved).is_finite() { moved } else { bits })
            }
            _ => Some(bits),
        }
    }
}

impl Operation {
    fn result_type(self, operands: Scalar) -> Scalar {
        match self {
            Self::Compare(_) | Self::SignedCompare(_) => BOOL,
            Self::Convert(to) | Self::SignedConvert(to) => to,
            Self::CountBits | Self::LowestBit | Self::HighestBit => INT,
            _ => operands,
        }
    }

    /// An operation with one operand ignores `b`.
    pub fn apply(self, ty: Scalar, a: Value, b: Value, rounding: &mut Rounding) -> Value {
        let mask = self.result_type(ty).mask();
        let bits = match ty.is_float() {
            true => self.on_floats(ty, ty.real(a.bits), ty.real(b.bits), rounding),
            false => self.on_integers(ty, a.bits, b.bits, rounding),
        };
        match bits {
            Some(bits) => Value { bits: bits & mask, undefined: self.undefined_bits(ty, a, b) & mask },
            None => Value::UNDEFINED,
        }
    }

    fn undefined_bits(self, ty: Scalar, a: Value, b: Value) -> u64 {
        let either = a.undefined | b.undefined;
        match self {
            _ if either == 0 => 0,
            Self::And => either & (a.bits | a.undefined) & (b.bits | b.undefined),
            Self::Or => either & (!a.bits | a.undefined) & (!b.bits | b.undefined),
            Self::Xor => either,
            Self::ShiftLeft if b.undefined == 0 => a.undefined << b.bits,
            Self::ShiftRight if b.undefined == 0 => (a.undefined & ty.mask()) >> b.bits,
            Self::SignedShiftRight if b.undefined == 0 => (ty.signed(a.undefined) >> b.bits) as u64,
            Self::Convert(Scalar::Int(_)) if !ty.is_float() => a.undefined & ty.mask(),
            _ => u64::MAX,
        }
    }

    fn on_floats(self, ty: Scalar, a: f64, b: f64, rounding: &mut Rounding) -> Option<u64> {
        let exact = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Math(function) => function(a),
            Self::Math2(function) => function(a, b),
            Self::Compare(predicate) => return Some(compare(predicate, a, b)),
            Self::Convert(to @ Scalar::Int(_)) => {
                return (a > -1.0 && a < f64::from(to.width()).exp2()).then_some(a as u64);
            }
            Self::SignedConvert(to @ Scalar::Int(_)) => {
                return (to.signed(a as i64 as u64) as f64 == a.trunc()).then_some(a as i64 as u64);
            }
            Self::Convert(to) => return rounding.round(to, a),
            _ => unreachable!("the operation takes integers"),
        };
        rounding.round(ty, exact)
    }

    fn on_integers(self, ty: Scalar, a: u64, b: u64, rounding: &mut Rounding) -> Option<u64> {
        let [signed_a, signed_b] = [a, b].map(|bits| ty.signed(bits));
        Some(match self {
            Self::ShiftLeft | Self::ShiftRight | Self::SignedShiftRight if b >= ty.width().into() => return None,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::SignedDivide => signed_a.checked_div(signed_b)? as u64,
            Self::Remainder => a.checked_rem(b)?,
            Self::SignedRemainder => signed_a.checked_rem(signed_b)? as u64,
            Self::Min => a.min(b),
            Self::SignedMin => signed_a.min(signed_b) as u64,
            Self::Max => a.max(b),
            Self::SignedMax => signed_a.max(signed_b) as u64,
            Self::Compare(predicate) => compare(predicate, a, b),
            Self::SignedCompare(predicate) => compare(predicate, signed_a, signed_b),
            Self::Convert(Scalar::Int(_)) => a,
            Self::SignedConvert(Scalar::Int(_)) => signed_a as u64,
            Self::Convert(to) => rounding.round(to, a as f64)?,
            Self::SignedConvert(to) => rounding.round(to, signed_a as f64)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << b,
            Self::ShiftRight => a >> b,
            Self::SignedShiftRight => (signed_a >> b) as u64,
            Self::ReverseBits => a.reverse_bits() >> (64 - ty.width()),
            Self::CountBits => a.count_ones().into(),
            Self::LowestBit if a == 0 => u64::MAX,
            Self::LowestBit => a.trailing_zeros().into(),
            Self::HighestBit => a.checked_ilog2().map_or(u64::MAX, u64::from),
            Self::Math(_) | Self::Math2(_) => unreachable!("the operation takes floats"),
        })
    }
}

fn compare<T: PartialOrd>(predicate: u8, a: T, b: T) -> u64 {
    let outcome = match a.partial_cmp(&b) {
        Some(std::cmp::Ordering::Equal) => EQUAL,
        Some(std::cmp::Ordering::Greater) => GREATER,
        Some(std::cmp::Ordering::Less) => LESS,
        None => UNORDERED,
    };
    u64::from(predicate & outcome != 0)
}

/// NaN gives zero.
pub fn saturate(x: f64) -> f64 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}
