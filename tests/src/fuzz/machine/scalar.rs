//! LLVM's scalar types, and what their bits mean.

use half::f16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    Half,
    Float,
    Double,
}

impl Scalar {
    /// From a type's name, or the suffix of an overloaded function.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "half" | "f16" => Some(Self::Half),
            "float" | "f32" => Some(Self::Float),
            "double" | "f64" => Some(Self::Double),
            _ => name.strip_prefix('i')?.parse().ok().map(Self::Int),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub fn wrap(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.width())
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
        match self {
            Self::Half => f16::from_f64(real).to_bits().into(),
            Self::Float => (real as f32).to_bits().into(),
            Self::Double | Self::Int(_) => real.to_bits(),
        }
    }

    pub fn literal(self, text: &str) -> Option<u64> {
        let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok();
        match (self, text) {
            (_, "false" | "zeroinitializer") => Some(0),
            (_, "true") => Some(1),
            (Self::Int(_), _) => text.parse::<i64>().ok().map(|number| self.wrap(number as u64)),
            _ if let Some(digits) = text.strip_prefix("0xH") => hexadecimal(digits),
            _ if let Some(digits) = text.strip_prefix("0x") => Some(self.rounded(f64::from_bits(hexadecimal(digits)?))),
            _ => text.parse().ok().map(|real| self.rounded(real)),
        }
    }
}
