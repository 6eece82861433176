//! Moves the branch on `a && b` into the branch that computes `b`.
//!
//! ```text
//! p = if a { b = load ..; b } else { false }          if a {
//! if p { f() }                                  =>      b = load ..
//!                                                       if b { f() }
//!                                                     }
//! ```
//!
//! The lanes then need not meet and part again, and `f` can use the descriptors and constants that were loaded for `b`.
//! The same lanes run it as before. `if !(a || b) { f() }` is treated alike.
//!
//! This follows if-conversion, which has made plain logic of the conditions that are cheap and safe to compute.

use crate::graph::count_uses;
use crate::replacements::Replacements;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{Builder, ConstructKind, Function, Inst, InstId, Op, RegionId, Terminator, TypeId, Value, Values};
use smallvec::SmallVec;

/// Branches deeper than this stay in a row, since drivers limit nesting.
const DEEPEST: u32 = 16;

pub fn nest(builder: &mut Builder) {
    let mut nester = Nester { builder, uses: None, replacements: Replacements::default() };
    nester.region(Function::BODY, 0);
    nester.replacements.apply(&mut nester.builder.function);
}

/// An `If` with an arm that only jumps to the merge.
struct Guard {
    inst: InstId,
    idle: RegionId,
    busy: RegionId,
}

struct Nester<'a, 'm> {
    builder: &'a mut Builder<'m>,
    /// Counted when a pair of branches first needs it.
    uses: Option<SecondaryMap<InstId, u32>>,
    replacements: Replacements,
}

impl Nester<'_, '_> {
    /// Works backwards, so that a longer chain nests one link at a time. Gives the depth of the nesting inside the region.
    fn region(&mut self, region: RegionId, depth: u32) -> u32 {
        let mut highest = 0;
        // The place and the height of the construct that follows, if only notes are in between.
        let mut next = None;
        for at in (0..self.builder.function.regions[region].insts.len()).rev() {
            let function = &self.builder.function;
            let inst = function.regions[region].insts[at];
            if function.insts[inst].op != Op::Control {
                next = next.filter(|_| function.insts[inst].op.is_note());
                continue;
            }
            let inner = function.construct(inst).kind.regions().into_iter().map(|inner| self.region(inner, depth + 1));
            let mut height = inner.max().unwrap_or(0) + 1;
            if let Some((next_at, next_height)) = next
                && depth + next_height < DEEPEST
                && let Some([first, second]) = self.guards(inst, self.builder.function.regions[region].insts[next_at])
            {
                let moved: Vec<_> = self.builder.function.regions[region].insts.drain(at + 1..=next_at).collect();
                self.join(&first, &second, &moved);
                height = height.max(next_height + 1);
            }
            next = Some((at, height));
            highest = highest.max(height);
        }
        highest
    }

    /// What an arm gives its `If`'s merge, if it jumps there.
    fn results(&self, control: InstId, arm: RegionId) -> Option<&[Value]> {
        let function = &self.builder.function;
        let Terminator::Jump(label, arguments) = function.regions[arm].terminator else { return None };
        (label == function.construct(control).merge).then(|| function.list(arguments))
    }

    /// Two `If`s in a row, if the first only gives the second its condition, and going idle through the first means
    /// going idle through the second.
    fn guards(&mut self, first: InstId, second: InstId) -> Option<[Guard; 2]> {
        let function = &self.builder.function;
        let arms = |control| match function.construct(control).kind {
            ConstructKind::If { then, otherwise } => Some([then, otherwise]),
            _ => None,
        };
        let (first_arms, second_arms) = (arms(first)?, arms(second)?);
        let &[condition] = &function.labels[function.construct(first).merge].parameters[..] else { return None };
        if function.operands(second)[0] != condition.into() {
            return None;
        }
        let is_idle = |control, arm| function.code_of(arm).next().is_none() && self.results(control, arm).is_some();
        let guard = |inst, arms: [RegionId; 2], idle: usize| Guard { inst, idle: arms[idle], busy: arms[1 - idle] };
        let first = guard(first, first_arms, first_arms.iter().position(|&arm| is_idle(first, arm))?);
        self.results(first.inst, first.busy)?[0].as_inst()?;
        let known = self.builder.module.constants.bits(self.results(first.inst, first.idle)?[0])?;
        let second = guard(second, second_arms, usize::from(known == 0));
        if !is_idle(second.inst, second.idle) {
            return None;
        }
        (self.uses.get_or_insert_with(|| count_uses(function))[condition] == 1).then_some([first, second])
    }

    /// `moved` is the second branch, after the notes that were before it. The first takes over its results.
    fn join(&mut self, first: &Guard, second: &Guard, moved: &[InstId]) {
        let inner_condition = self.results(first.inst, first.busy).expect("both arms of the first branch stay")[0];
        let idle_results = Values::from_slice(self.results(second.inst, second.idle).expect("an idle arm stays"));
        let function = &self.builder.function;
        let condition = function.labels[function.construct(first.inst).merge].parameters[0];
        let outer = function.construct(second.inst).merge;
        let types: SmallVec<[TypeId; 4]> =
            function.labels[outer].parameters.iter().map(|&parameter| function.insts[parameter].ty).collect();
        let inner = self.builder.new_label(&types);

        // Only notes still name the condition, and a debugger is told that it has no value.
        self.replacements.add(condition, Value::ABSENT);
        let function = &mut self.builder.function;
        let notes = [&moved[..moved.len() - 1], &function.regions[second.idle].insts[..]].concat();
        for note in notes {
            let operands = Values::from_slice(function.operands(note));
            let copy = Inst { operands: function.add_list(&operands), ..function.insts[note] };
            let copy = function.insts.push(copy);
            function.regions[first.idle].insts.push(copy);
        }

        function.list_mut(function.insts[second.inst].operands)[0] = inner_condition;
        function.construct_mut(second.inst).merge = inner;
        for arm in [second.idle, second.busy] {
            if let Terminator::Jump(label, _) = &mut function.regions[arm].terminator
                && *label == outer
            {
                *label = inner;
            }
        }
        function.construct_mut(first.inst).merge = outer;
        function.regions[first.busy].insts.extend(moved);
        for (arm, results) in [(first.busy, self.builder.parameters(inner)), (first.idle, idle_results)] {
            self.builder.region = arm;
            self.builder.jump(outer, &results);
        }
    }
}
