//! Indices and offsets that are worked out only when an access needs them.

use super::code::Code;
use hlslc_bitcode::{BinaryOp, Value};

/// `variable * scale + constant`, in wrapping 32-bit arithmetic.
#[derive(Clone, Copy, Default)]
pub struct Linear {
    pub variable: Option<Value>,
    pub scale: u32,
    pub constant: u32,
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

fn scaled(code: &mut Code, value: Value, factor: u32) -> Value {
    match factor {
        1 => value,
        _ if factor.is_power_of_two() => code.binary_with(BinaryOp::Shl, value, factor.ilog2().into()),
        _ => code.binary_with(BinaryOp::Mul, value, factor.into()),
    }
}

impl Linear {
    pub fn plus(self, constant: u32) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }

    pub fn times(self, factor: u32) -> Self {
        Self { scale: self.scale.wrapping_mul(factor), constant: self.constant.wrapping_mul(factor), ..self }
    }

    /// Adds `index * stride`.
    pub fn plus_scaled(self, code: &mut Code, index: Value, stride: u32) -> Self {
        match (code.constant(index), self.variable) {
            _ if stride == 0 => self,
            (Some(index), _) => self.plus(index.wrapping_mul(stride)),
            (None, None) => Self { variable: Some(index), scale: stride, ..self },
            (None, Some(variable)) => {
                let scale = greatest_common_divisor(self.scale, stride);
                let terms = [scaled(code, variable, self.scale / scale), scaled(code, index, stride / scale)];
                Self { variable: Some(code.binary(BinaryOp::Add, terms[0], terms[1])), scale, ..self }
            }
        }
    }

    /// The quotient by a number that divides the scale.
    pub fn over(self, divisor: u32) -> Self {
        Self { scale: self.scale / divisor, constant: self.constant / divisor, ..self }
    }

    pub fn as_constant(self) -> Option<u32> {
        self.variable.is_none().then_some(self.constant)
    }

    pub fn value(self, code: &mut Code) -> Value {
        match self.variable.map(|variable| scaled(code, variable, self.scale)) {
            None => code.llvm.i32(self.constant),
            Some(product) if self.constant == 0 => product,
            Some(product) => code.binary_with(BinaryOp::Add, product, self.constant.into()),
        }
    }
}
