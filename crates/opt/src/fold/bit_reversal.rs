//! Recognises a reversal of 32 bits that is written out, as in most shaders that sample a Hammersley sequence.
//!
//! It has five *swaps*, in any order. Each exchanges neighbouring groups of 1, 2, 4, 8 or 16 bits:
//!
//! ```text
//! x = (x << 16) | (x >> 16)
//! x = ((x & 0x00ff00ff) << 8) | ((x & 0xff00ff00) >> 8)       =>       x = reverse_bits x
//! ...
//! ```
//!
//! A swap of groups of `n` bits moves bit `i` to `i ^ n`, so the five together move it to `i ^ 31`.

use super::Folder;
use hlslc_ir::{Op, TypeId, Value};

/// `source` shifted by `count`, of which the bits in `mask` are kept.
struct Shifted {
    source: Value,
    count: u32,
    mask: u32,
}

impl Folder<'_> {
    /// The reversal that `x | y` completes, if it does.
    pub(super) fn bit_reversal(&mut self, ty: TypeId, mut x: Value, mut y: Value) -> Option<Value> {
        if ty != TypeId::U32 {
            return None;
        }
        let mut sizes = 0;
        loop {
            let (source, size) = self.swap(x, y).or_else(|| self.swap(y, x))?;
            if sizes & size != 0 {
                return None;
            }
            sizes |= size;
            if sizes == u32::BITS - 1 {
                return Some(self.component_wise(Op::ReverseBits, ty, &[source]));
            }
            [x, y] = self.matching(Op::Or, source)?;
        }
    }

    /// The source and the size of the groups, if `raised | lowered` is a swap.
    fn swap(&self, raised: Value, lowered: Value) -> Option<(Value, u32)> {
        let raised = self.shifted(Op::ShiftLeft, raised)?;
        let lowered = self.shifted(Op::ShiftRight, lowered)?;
        let size = raised.count;
        let lower_groups = u32::MAX / ((1 << size) + 1);
        let is_swap = size.is_power_of_two()
            && (lowered.source, lowered.count) == (raised.source, size)
            && (lowered.mask, raised.mask) == (lower_groups, !lower_groups);
        is_swap.then_some((raised.source, size))
    }

    /// Takes apart a shift by a constant, with a mask before it, after it, or both.
    fn shifted(&self, shift: Op, value: Value) -> Option<Shifted> {
        let (value, mask_after) = self.masked(value);
        let [value, count] = self.matching(shift, value)?;
        let count = self.bits(count).filter(|&count| count < u32::BITS.into())? as u32;
        let (source, mask_before) = self.masked(value);
        let moved = if shift == Op::ShiftLeft { mask_before << count } else { mask_before >> count };
        Some(Shifted { source, count, mask: moved & mask_after })
    }

    /// What a constant mask is applied to, and that mask. Without one, all bits are kept.
    fn masked(&self, value: Value) -> (Value, u32) {
        if let Some([source, mask]) = self.matching(Op::And, value)
            && let Some(mask) = self.bits(mask)
        {
            return (source, mask as u32);
        }
        (value, u32::MAX)
    }
}
