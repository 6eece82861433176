//! *Ranges*: the least and the greatest value of an unsigned word, judging by the conditions that guard the code.
//!
//! In the body of `for (uint i = 0; i < 16; i++)`, `i + 6` lies between 6 and 21, so `i + 6 == 0` is false.

use super::Folder;
use hlslc_ir::{Op, Scalar, Type, Value};

/// How many of the enclosing conditions are searched.
const NEAREST_GUARDS: usize = 8;

impl Folder<'_> {
    /// Whether comparing `x` with `constant` has one result for all that `x` may be.
    pub(super) fn compare_by_range(&self, op: Op, x: Value, constant: u64) -> Option<bool> {
        if self.types()[self.type_of(x)] != Type::Scalar(Scalar::U32) {
            return None;
        }
        let (least, greatest) = self.range(x)?;
        let at_both_ends = |holds: fn(&u64, &u64) -> bool| {
            Some(holds(&least, &constant)).filter(|&result| result == holds(&greatest, &constant))
        };
        match op {
            Op::Less => at_both_ends(u64::lt),
            Op::LessEqual => at_both_ends(u64::le),
            Op::Greater => at_both_ends(u64::gt),
            Op::GreaterEqual => at_both_ends(u64::ge),
            Op::Equal | Op::NotEqual if !(least..=greatest).contains(&constant) => Some(op == Op::NotEqual),
            _ => None,
        }
    }

    fn range(&self, word: Value) -> Option<(u64, u64)> {
        let with_offset = self.matching(Op::Add, word).and_then(|[base, offset]| Some((base, self.bits(offset)?)));
        let (base, offset) = with_offset.unwrap_or((word, 0));
        let greatest = self.greatest(base)? + offset;
        (greatest <= u32::MAX.into()).then_some((offset, greatest))
    }

    /// The bound that the innermost of the nearest guards puts on `word`.
    fn greatest(&self, word: Value) -> Option<u64> {
        self.assumptions.iter().rev().take(NEAREST_GUARDS).find_map(|&guard| {
            let inst = &self.out.function.insts[guard];
            let &[guarded, limit] = self.out.function.list(inst.operands) else { return None };
            let limit = self.bits(limit).filter(|_| guarded == word)?;
            match (inst.op, self.truth(guard.into())?) {
                (Op::Less, true) | (Op::GreaterEqual, false) => limit.checked_sub(1),
                (Op::LessEqual, true) | (Op::Greater, false) => Some(limit),
                _ => None,
            }
        })
    }
}
