//! `If` and `Switch`.
//!
//! When the selector is known, only the code that runs is read, straight into the current region. Otherwise each arm is
//! read into a region of its own, starting from the same definitions, and the arms meet in a join.

use super::join::JoinPoint;
use super::{Destination, Exit, Flow, Phase, Rebuilder, if_conversion};
use crate::error::Result;
use hlslc_ir::{Case, Construct, ConstructKind, InstId, List, Op, RegionId, Terminator, Value};

impl Rebuilder<'_, '_> {
    #[inline(never)]
    pub(super) fn branch(&mut self, inst: InstId, parent: RegionId, mut arms: [RegionId; 2]) -> Result<Flow> {
        let source = self.frame.source;
        let construct = source.construct(inst);
        let mut condition = self.value(source.operands(inst)[0]);
        let merge = Destination::Label(construct.merge);
        if let Some([opposite]) = self.folder.matching(Op::Not, condition) {
            condition = opposite;
            arms.reverse();
        }
        self.unrolling.note_branch(&self.frame, arms, condition.as_constant().is_some());
        if let Some(truth) = self.folder.truth(condition) {
            let taken = if truth { arms[0] } else { arms[1] };
            return Ok(self.region(taken)?.seen_from(merge));
        }
        let options = self.shared.options;
        let converts = options.optimize && self.shared.phase != Phase::First;
        let module = &*self.folder.out.module;
        let is_free = || {
            !options.target.has_vectors
                && self.notes.speculation == 0
                && if_conversion::only_adds_an_edge(module, source, inst, parent)
        };
        if converts && if_conversion::is_worthwhile(module, source, construct, options) && !is_free() {
            self.notes.speculation += 1;
            let then = self.region(arms[0])?.arguments;
            let otherwise = self.region(arms[1])?.arguments;
            self.notes.speculation -= 1;
            let select = |(then, otherwise)| self.folder.select(condition, then, otherwise);
            return Ok(Flow::Continues(then.into_iter().zip(otherwise).map(select).collect()));
        }
        self.open_join_point(merge);
        let then = self.arm(arms[0], condition, true)?;
        let otherwise = self.arm(arms[1], condition, false)?;
        Ok(self.finish_branch(construct, condition, then, otherwise))
    }

    /// Reads the arm that runs when `condition` is `truth`.
    fn arm(&mut self, source: RegionId, condition: Value, truth: bool) -> Result<RegionId> {
        let (region, ()) = self.nested(|this| {
            this.folder.assume(condition, truth);
            let exit = this.region(source)?;
            this.leave(exit);
            Ok(())
        })?;
        self.roll_back_arm();
        Ok(region)
    }

    fn roll_back_arm(&mut self) {
        self.definitions.roll_back(self.join_points.last().expect("the construct's merge is open").checkpoint);
    }

    #[inline(never)]
    fn finish_branch(&mut self, construct: &Construct, condition: Value, then: RegionId, otherwise: RegionId) -> Flow {
        let point = self.close_join_point();
        let kind = ConstructKind::If { then, otherwise };
        let [only] = &point.edges[..] else { return self.finish_construct(kind, construct.hint, &[condition], &point) };
        // The other arm leaves, so this one can follow the branch, where what it computes stays visible.
        let merge = self.append_control(kind, construct.hint, &[condition]);
        self.folder.out.function.regions[only.region].terminator = Terminator::Jump(merge, List::default());
        self.folder.splice(only.region);
        self.folder.assume(condition, only.region == then);
        self.joins.resume(&mut self.definitions, only);
        Flow::Continues(only.arguments.clone())
    }

    #[inline(never)]
    pub(super) fn switch(&mut self, construct: &Construct, selector: Value, cases: &[Case]) -> Result<Flow> {
        if cases.len() == 1 {
            return self.known_case(construct, cases);
        }
        if let Some(bits) = self.folder.uniform_bits(selector) {
            let listed = cases.iter().position(|case| case.values.contains(&bits));
            let first = listed.or_else(|| cases.iter().position(|case| case.is_default));
            return self.known_case(construct, &cases[first.expect("one case is the default")..]);
        }
        self.open_join_point(Destination::Label(construct.merge));
        let mut fallthrough = JoinPoint::new(self.join_points[self.join_points.len() - 1].checkpoint);
        let mut rebuilt = Vec::with_capacity(cases.len());
        for (at, case) in cases.iter().enumerate() {
            rebuilt.push(self.case(case, cases.get(at + 1), &mut fallthrough)?);
        }
        let point = self.close_join_point();
        Ok(self.finish_construct(ConstructKind::Switch { cases: rebuilt }, construct.hint, &[selector], &point))
    }

    /// `fallthrough` holds the edge from the case before, if that falls through, and gets this case's edge to the next.
    fn case(&mut self, case: &Case, next: Option<&Case>, fallthrough: &mut JoinPoint) -> Result<Case> {
        let mut arguments = self.values_of(self.frame.source.list(case.arguments));
        let label = self.new_label();
        let (body, entry) = self.nested(|this| {
            // A case that is also fallen into starts with a join. An empty region stands for the switch's own jump.
            let mut entry = None;
            if !fallthrough.edges.is_empty() {
                let region = *entry.insert(this.folder.out.new_region());
                this.joins.add_edge(&this.definitions, fallthrough, region, arguments);
                let edges = std::mem::take(&mut fallthrough.edges);
                arguments = this.joins.join(&mut this.folder, &mut this.definitions, label, &edges);
            }
            this.bind_label(case.label, &arguments);
            let exit = this.region(case.body)?;
            if next.is_some_and(|next| exit.destination == Destination::Label(next.label)) {
                this.joins.add_edge(&this.definitions, fallthrough, this.folder.out.region, exit.arguments);
            } else {
                this.leave(exit);
            }
            Ok(entry)
        })?;
        self.roll_back_arm();
        let arguments = entry.map_or(List::default(), |entry| self.absorb_entry(entry));
        Ok(Case { values: case.values.clone(), is_default: case.is_default, label, arguments, body })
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
        let merge = Destination::Label(construct.merge);
        let scope = self.open_scope(merge);
        let arguments = self.values_of(self.frame.source.list(cases[0].arguments));
        let mut exit = Exit { destination: Destination::Label(cases[0].label), arguments };
        for case in cases {
            if exit.destination != Destination::Label(case.label) {
                break;
            }
            self.bind_label(case.label, &exit.arguments);
            exit = self.region(case.body)?;
        }
        Ok(self.close_scope(scope, merge, exit))
    }
}
