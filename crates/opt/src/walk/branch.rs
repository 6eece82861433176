//! `If` and `Switch`.

use super::join::Target;
use super::{Exit, Flow, Goal, Walker, speculation};
use crate::error::Result;
use hlslc_ir::{Case, Construct, ConstructKind, List, Op, RegionId, Terminator, Value, Values};

impl Walker<'_, '_> {
    #[inline(never)]
    pub(super) fn branch(
        &mut self,
        construct: &Construct,
        mut condition: Value,
        mut arms: [RegionId; 2],
    ) -> Result<Flow> {
        let merge = Goal::Label(construct.merge);
        if let Some([opposite]) = self.folder.matching(Op::Not, condition) {
            condition = opposite;
            arms.reverse();
        }
        self.unrolling.note_branch(&self.frame, arms, condition.as_inst().is_none());
        if let Some(truth) = self.folder.truth(condition) {
            let exit = self.region(arms[usize::from(!truth)])?;
            return Ok(if exit.goal == merge { Ok(exit.arguments) } else { Err(exit) });
        }
        if self.settings.flatten && speculation::is_worthwhile(self.folder.out.module, self.frame.source, construct) {
            let (then, otherwise) = (self.region(arms[0])?.arguments, self.region(arms[1])?.arguments);
            let pairs = then.into_iter().zip(otherwise);
            return Ok(Ok(pairs.map(|(then, otherwise)| self.folder.select(condition, then, otherwise)).collect()));
        }
        let span = self.folder.out.span;
        self.open_target(merge);
        let (then, otherwise) = (self.arm(arms[0], condition, true)?, self.arm(arms[1], condition, false)?);
        self.folder.out.span = span;
        Ok(self.finish_branch(construct, condition, [then, otherwise]))
    }

    fn arm(&mut self, source: RegionId, condition: Value, truth: bool) -> Result<RegionId> {
        let (region, ()) = self.nested(|walker| {
            walker.folder.assume(condition, truth);
            walker.region(source).map(|exit| walker.leave(exit))
        })?;
        self.undo_innermost();
        Ok(region)
    }

    fn undo_innermost(&mut self) {
        self.slots.undo(self.targets.last().expect("the construct's merge is open").mark);
    }

    #[inline(never)]
    fn finish_branch(&mut self, construct: &Construct, condition: Value, [then, otherwise]: [RegionId; 2]) -> Flow {
        let (target, kind) = (self.close_target(), ConstructKind::If { then, otherwise });
        let [only] = &target.edges[..] else { return self.finish(kind, construct.hint, &[condition], &target) };
        // The other arm leaves, so this one can follow the branch, where what it computes stays visible.
        let merge = self.append_control(kind, construct.hint, &[condition]);
        self.folder.out.function.regions[only.region].terminator = Terminator::Jump(merge, List::default());
        self.folder.splice(only.region);
        self.folder.assume(condition, only.region == then);
        self.joins.resume(&mut self.slots, only);
        Ok(only.arguments.clone())
    }

    #[inline(never)]
    pub(super) fn switch(&mut self, construct: &Construct, selector: Value, cases: &[Case]) -> Result<Flow> {
        if let Some(bits) = self.folder.uniform_bits(selector).or((cases.len() == 1).then_some(0)) {
            let listed = cases.iter().position(|case| case.values.contains(&bits));
            let first =
                listed.or_else(|| cases.iter().position(|case| case.is_default)).expect("one case is the default");
            return self.known_case(construct, &cases[first..]);
        }
        let span = self.folder.out.span;
        self.open_target(Goal::Label(construct.merge));
        let mark = self.targets[self.targets.len() - 1].mark;
        let mut entering = Target::new(mark);
        let mut rebuilt = Vec::with_capacity(cases.len());
        for (at, case) in cases.iter().enumerate() {
            let arguments = self.values_of(self.frame.source.list(case.arguments));
            let (label, mut picked) = (self.new_label(), None);
            let (body, ()) = self.nested(|walker| {
                let arguments = if entering.edges.is_empty() {
                    arguments
                } else {
                    let entry = *picked.insert(walker.folder.out.new_region());
                    walker.joins.add_edge(&walker.slots, &mut entering, entry, arguments);
                    let edges = std::mem::take(&mut entering.edges);
                    walker.joins.join(&mut walker.folder, &mut walker.slots, label, &edges)
                };
                walker.bind_label(case.label, &arguments);
                let exit = walker.region(case.body)?;
                if cases.get(at + 1).is_some_and(|next| exit.goal == Goal::Label(next.label)) {
                    walker.joins.add_edge(&walker.slots, &mut entering, walker.folder.out.region, exit.arguments);
                } else {
                    walker.leave(exit);
                }
                Ok(())
            })?;
            self.undo_innermost();
            let arguments = picked.map_or(List::default(), |entry| self.absorb_entry(entry));
            rebuilt.push(Case { values: case.values.clone(), is_default: case.is_default, label, arguments, body });
        }
        self.folder.out.span = span;
        let target = self.close_target();
        Ok(self.finish(ConstructKind::Switch { cases: rebuilt }, construct.hint, &[selector], &target))
    }

    /// Moves the region that stood for a switch's own jump to a case to before the switch, and gives its arguments.
    fn absorb_entry(&mut self, entry: RegionId) -> List {
        self.folder.splice(entry);
        match std::mem::take(&mut self.folder.out.function.regions[entry].terminator) {
            Terminator::Jump(_, arguments) => arguments,
            Terminator::Return(_) | Terminator::Unreachable => unreachable!("the join has written the jump"),
        }
    }

    /// Reads the first of `cases`, and those that it falls through to.
    fn known_case(&mut self, construct: &Construct, cases: &[Case]) -> Result<Flow> {
        let merge = Goal::Label(construct.merge);
        let scope = self.open_scope(merge);
        let arguments: Values = self.values_of(self.frame.source.list(cases[0].arguments));
        let mut exit = Exit { goal: Goal::Label(cases[0].label), arguments };
        for case in cases {
            if exit.goal != Goal::Label(case.label) {
                break;
            }
            self.bind_label(case.label, &exit.arguments);
            exit = self.region(case.body)?;
        }
        Ok(self.close_scope(scope, merge, exit))
    }
}
