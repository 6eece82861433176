//! The forms that a scalar takes in registers and in memory.

use hlslc_bitcode::TypeId;
use hlslc_ir::Scalar;

/// The type of a value in a register.
pub fn register_type(scalar: Scalar) -> TypeId {
    match scalar {
        Scalar::Bool => TypeId::I1,
        Scalar::I16 | Scalar::U16 | Scalar::MinI16 | Scalar::MinU16 => TypeId::I16,
        Scalar::I32 | Scalar::U32 => TypeId::I32,
        Scalar::I64 | Scalar::U64 => TypeId::I64,
        Scalar::F16 | Scalar::MinF16 => TypeId::HALF,
        Scalar::F32 => TypeId::FLOAT,
        Scalar::F64 => TypeId::DOUBLE,
    }
}

pub fn register_bits(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        _ if scalar.is_min_precision() => 16,
        _ => scalar.bits(),
    }
}

/// What stands for `scalar` where there are no bools.
pub fn stored(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

/// The type that holds all 32 bits that a min-precision value may have.
pub fn full_precision(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::MinF16 => Scalar::F32,
        Scalar::MinI16 => Scalar::I32,
        Scalar::MinU16 => Scalar::U32,
        _ => scalar,
    }
}
