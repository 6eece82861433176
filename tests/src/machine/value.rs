//! Scalar types, and values that know which of their bits are undefined.

use half::f16;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scalar {
    /// With its width. A bool has one bit.
    Int(u32),
    Half,
    Float,
    Double,
}

pub const BOOL: Scalar = Scalar::Int(1);
pub const INT: Scalar = Scalar::Int(32);
pub const POINTER: Scalar = Scalar::Int(64);

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        self.width().div_ceil(8)
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Self::Int(_))
    }

    /// All the bits that a value of this type has.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width())) as i64 >> (64 - self.width())
    }

    pub fn real(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double | Self::Int(_) => f64::from_bits(bits),
        }
    }

    pub fn rounded(self, real: f64) -> u64 {
        // The sign and payload of a NaN mean nothing.
        let real = if real.is_nan() { f64::NAN } else { real };
        match self {
            Self::Half => f16::from_f64(real).to_bits().into(),
            Self::Float => (real as f32).to_bits().into(),
            Self::Double | Self::Int(_) => real.to_bits(),
        }
    }
}

/// A scalar, extended with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value {
    pub bits: u64,
    /// A mask, so that a bit-field can be set in a word that is otherwise undefined.
    pub undefined: u64,
}

impl Value {
    pub const UNDEFINED: Self = Self { bits: 0, undefined: u64::MAX };

    pub const fn new(bits: u64) -> Self {
        Self { bits, undefined: 0 }
    }

    /// The bits, if all are defined.
    pub fn get(self) -> Option<u64> {
        (self.undefined == 0).then_some(self.bits)
    }
}
