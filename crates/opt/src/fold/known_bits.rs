//! *Known bits*: which bits of an integer must be zero, judging by the few instructions before it.
//!
//! `(x << 2) | 1` cannot have bit 1 set, so `((x << 2) | 1) & 2` is 0.

use super::Folder;
use hlslc_ir::{Op, Scalar, Value};

/// How many instructions back the search goes.
const DEEPEST: u32 = 5;

impl Folder<'_> {
    /// The bits that may be set in some component of an integer.
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        self.possible_bits_at(value, 0)
    }

    fn possible_bits_at(&self, value: Value, depth: u32) -> u64 {
        let scalar = self.scalar_of(self.type_of(value));
        let all = scalar.mask();
        let Some(inst) = self.out.function.definition(value) else { return self.uniform_bits(value).unwrap_or(all) };
        let operands = self.out.function.list(inst.operands);
        let of = |at: usize| self.possible_bits_at(operands[at], depth + 1);
        let source = || self.scalar_of(self.type_of(operands[0]));
        let shift = || self.uniform_bits(operands[1]).filter(|&count| count < scalar.bits().into());
        let above = |zeros: u32| all.checked_shl(zeros).unwrap_or(0);
        all & match inst.op {
            _ if depth == DEEPEST => all,
            Op::And => of(0) & of(1),
            Op::Or | Op::Xor => of(0) | of(1),
            Op::Select => of(1) | of(2),
            Op::Add => above((of(0) | of(1)).trailing_zeros()),
            Op::Multiply => above(of(0).trailing_zeros() + of(1).trailing_zeros()),
            Op::ShiftLeft => shift().map_or(all, |count| of(0) << count),
            Op::ShiftRight if scalar.is_unsigned() => shift().map_or(all, |count| of(0) >> count),
            Op::FloatToHalf => 0xffff,
            Op::Bitcast if source().is_integer() && source().bits() == scalar.bits() => of(0),
            Op::Convert if source() == Scalar::Bool => 1,
            _ => all,
        }
    }
}
