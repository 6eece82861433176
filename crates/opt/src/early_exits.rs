//! Turns an early exit into an `else`, where the code that it skips ends in the same place:
//!
//! ```text
//! if c { a; jump out(x) }; b; jump out(y)    becomes    r = if c { a; x } else { b; y }; jump out(r)
//! ```
//!
//! Most inlined functions then need no `Scope`, and their branches can become selects.

use crate::replacements::Replacements;
use hlslc_ir::{Builder, ConstructKind, Function, InstId, LabelId, Op, RegionId, Terminator};
use smallvec::SmallVec;

/// A longer chain of exits stays flat, since drivers limit nesting and are slow on much of it.
const DEEPEST: u32 = 24;

pub fn nest(builder: &mut Builder) {
    let mut nester = Nester { builder, replacements: Replacements::default() };
    nester.region(Function::BODY, 0);
    nester.replacements.apply(&mut nester.builder.function);
}

struct Nester<'a, 'm> {
    builder: &'a mut Builder<'m>,
    replacements: Replacements,
}

impl Nester<'_, '_> {
    /// Gives the depth of the nesting inside the region.
    fn region(&mut self, region: RegionId, depth: u32) -> u32 {
        let mut height = 0;
        for at in (0..self.builder.function.regions[region].insts.len()).rev() {
            let function = &self.builder.function;
            let inst = function.regions[region].insts[at];
            if function.insts[inst].op != Op::Control {
                continue;
            }
            let inner = function.construct(inst).kind.regions().into_iter().map(|inner| self.region(inner, depth + 1));
            let inner = inner.max().unwrap_or(0);
            let is_nested = depth + height < DEEPEST && self.absorb_rest(region, at, inst);
            height = (inner + 1).max(height + u32::from(is_nested));
        }
        height
    }

    fn goal(&self, region: RegionId) -> Option<LabelId> {
        match self.builder.function.regions[region].terminator {
            Terminator::Jump(label, _) => Some(label),
            Terminator::Return(_) | Terminator::Unreachable => None,
        }
    }

    /// Makes the `If` at `at` the end of its region, if all of its arms then jump to one label. Gives whether it did.
    fn absorb_rest(&mut self, region: RegionId, at: usize, inst: InstId) -> bool {
        let construct = self.builder.function.construct(inst);
        let ConstructKind::If { then, otherwise } = construct.kind else { return false };
        let merge = construct.merge;
        let arms = [then, otherwise];
        // The arm that stays in the region, if one does, takes over the rest of it.
        let (goal, staying) = match arms.map(|arm| self.goal(arm)) {
            [Some(x), Some(y)] if x == y => (x, None),
            [Some(x), Some(goal)] if x == merge => (goal, Some(arms[0])),
            [Some(goal), Some(y)] if y == merge => (goal, Some(arms[1])),
            _ => return false,
        };
        if goal == merge || staying.is_some() && self.goal(region) != Some(goal) {
            return false;
        }
        let function = &mut self.builder.function;
        let rest = function.regions[region].insts.split_off(at + 1);
        if let Some(arm) = staying {
            if let Terminator::Jump(_, arguments) = function.regions[arm].terminator {
                for (&parameter, &argument) in function.labels[merge].parameters.iter().zip(function.list(arguments)) {
                    self.replacements.add(parameter, argument);
                }
            }
            function.regions[arm].terminator = function.regions[region].terminator;
            function.regions[arm].insts.extend(rest);
        }
        let types: SmallVec<[_; 4]> = function.labels[goal].parameters.iter().map(|&p| function.insts[p].ty).collect();
        let merge = self.builder.new_label(&types);
        self.builder.function.construct_mut(inst).merge = merge;
        for arm in arms {
            if let Terminator::Jump(label, _) = &mut self.builder.function.regions[arm].terminator {
                *label = merge;
            }
        }
        self.builder.region = region;
        self.builder.jump(goal, &self.builder.parameters(merge));
        true
    }
}
