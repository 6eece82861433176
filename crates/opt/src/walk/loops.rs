//! Loops: unrolled by running them on what is known, or rebuilt with a parameter for each value that changes.

use super::join::split_count;
use super::{Exit, Flow, Frame, Goal, Slot, Unroll, Walker};
use crate::error::Result;
use hlslc_ir::{
    ConstructId, ConstructKind, FunctionId, Hint, InstId, LabelId, Op, RegionId, Terminator, TypeId, Value, Values,
};
use rustc_hash::FxHashSet;

/// A loop that runs longer stays a loop.
const MOST_ITERATIONS: u32 = 4096;
/// What an attempt may spend on iterations that give no sign of an end.
const PATIENCE: u32 = 256;

/// What an iteration has shown about whether its loop ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Progress {
    NoTestYet,
    /// No test for leaving the loop has been a constant.
    Undecided,
    /// One has, but it may be the same in every iteration.
    LaterTestDecided,
    /// The first test, which in a `for` loop is its condition, has.
    Decided,
}

impl Progress {
    fn cost(self) -> u32 {
        match self {
            Self::NoTestYet | Self::Undecided => 16,
            Self::LaterTestDecided => 1,
            Self::Decided => 0,
        }
    }
}

#[derive(Default)]
pub struct Unrolling {
    /// The merge of the loop being unrolled, and its current iteration's progress.
    current: Option<(FunctionId, LabelId, Progress)>,
    /// Trying these again at every call or in every outer iteration would multiply the cost of failing.
    failed: FxHashSet<(FunctionId, InstId)>,
}

impl Unrolling {
    pub(super) fn note_branch(&mut self, frame: &Frame, arms: [RegionId; 2], is_constant: bool) {
        let Some((function, merge, progress)) = &mut self.current else { return };
        let leaves = |arm| match frame.source.regions[arm].terminator {
            Terminator::Jump(label, _) => label == *merge,
            Terminator::Return(_) => true,
            Terminator::Unreachable => false,
        };
        if *function == frame.id && arms.into_iter().any(leaves) {
            *progress = match (*progress, is_constant) {
                (Progress::NoTestYet, true) => Progress::Decided,
                (Progress::NoTestYet, false) => Progress::Undecided,
                (Progress::Undecided, true) => Progress::LaterTestDecided,
                (earlier, _) => earlier,
            };
        }
    }
}

/// A source loop.
#[derive(Clone, Copy)]
struct Loop {
    inst: InstId,
    header: LabelId,
    body: RegionId,
    next: LabelId,
    continuing: RegionId,
    merge: LabelId,
    hint: Hint,
}

/// The header of an output loop.
#[derive(Default)]
struct Header {
    parameters: Vec<InstId>,
    first: Vec<Value>,
    /// The variables that the parameters stand for, after the source's own parameters.
    slots: Vec<Slot>,
}

impl Walker<'_, '_> {
    #[inline(never)]
    pub(super) fn repeat(&mut self, inst: InstId) -> Result<Flow> {
        let construct = self.frame.source.construct(inst);
        let ConstructKind::Loop { header, body, next, continuing } = construct.kind else { unreachable!("not a loop") };
        let source = Loop { inst, header, body, next, continuing, merge: construct.merge, hint: construct.hint };
        let is_wanted = match self.settings.unroll {
            Unroll::Nothing => false,
            Unroll::Hinted => matches!(source.hint, Hint::Unroll(_)),
            Unroll::Chosen(loops) => loops.contains(&(self.frame.id, inst)),
        };
        if is_wanted && !self.unrolling.failed.contains(&(self.frame.id, inst)) {
            let (outer, span) = (self.unrolling.current, self.folder.out.span);
            let unrolled = self.unroll(&source)?;
            self.unrolling.current = outer;
            if let Some(flow) = unrolled {
                self.outcome.has_unrolled = true;
                return Ok(flow);
            }
            self.folder.out.span = span;
            self.unrolling.failed.insert((self.frame.id, inst));
        }
        self.rebuild_loop(&source)
    }

    /// Leaves no trace if the loop does not end in time.
    fn unroll(&mut self, source: &Loop) -> Result<Option<Flow>> {
        let bound = if let Hint::Unroll(Some(bound)) = source.hint { bound } else { 0 };
        let merge = Goal::Label(source.merge);
        let first_region = self.folder.out.function.regions.len();
        let mut arguments = self.values_of(self.frame.source.operands(source.inst));
        let scope = self.open_scope(merge);
        let mut patience = PATIENCE.max(bound.saturating_mul(Progress::Undecided.cost()));
        for _ in 0..=MOST_ITERATIONS.max(bound) {
            self.unrolling.current = Some((self.frame.id, source.merge, Progress::NoTestYet));
            self.bind_label(source.header, &arguments);
            let exit = match self.scoped(source.next, source.body)? {
                Ok(arguments) => {
                    self.bind_label(source.next, &arguments);
                    self.region(source.continuing)?
                }
                Err(exit) => exit,
            };
            if exit.goal != Goal::Label(source.header) {
                return Ok(Some(self.close_scope(scope, merge, exit)));
            }
            arguments = exit.arguments;
            let cost = self.unrolling.current.map_or(0, |(.., progress)| progress.cost());
            let Some(left) = patience.checked_sub(cost) else { break };
            patience = left;
        }
        self.close_target();
        for target in &mut self.targets {
            target.edges.retain(|edge| (edge.region.as_u32() as usize) < first_region);
        }
        let out = &mut self.folder.out;
        out.function.regions[out.region].insts.truncate(scope.first_inst);
        self.folder.hide(scope.horizon);
        Ok(None)
    }

    #[inline(never)]
    fn rebuild_loop(&mut self, source: &Loop) -> Result<Flow> {
        let span = self.folder.out.span;
        let mut arguments = self.values_of(self.frame.source.operands(source.inst));
        let count = arguments.len();
        self.open_target(Goal::Label(source.merge));
        let mut header = Header { slots: self.changing_slots(source.inst), ..Header::default() };
        arguments.extend(header.slots.iter().map(|&slot| self.slots.get(slot)));
        arguments.iter().for_each(|&argument| self.flatten(argument, &mut header.first));
        let horizon = self.folder.horizon();
        header.parameters =
            header.first.iter().map(|&first| self.folder.parameter(self.folder.type_of(first))).collect();

        self.open_target(Goal::Label(source.next));
        let (body, ()) = self.nested(|walker| {
            walker.enter(source, &header, &arguments, count);
            walker.region(source.body).map(|exit| walker.leave(exit))
        })?;
        let next_target = self.close_target();
        let next = self.new_label();
        let (continuing, again) = self.nested(|walker| {
            if next_target.edges.is_empty() {
                return Ok(None);
            }
            // The aggregates that `body` built from the parameters are not visible here.
            walker.enter(source, &header, &arguments, count);
            let results = walker.joins.join(&mut walker.folder, &mut walker.slots, next, &next_target.edges);
            walker.bind_label(source.next, &results);
            let exit = walker.region(source.continuing)?;
            Ok(walker.next_arguments(source, &header, exit))
        })?;
        self.folder.hide(horizon);
        self.folder.out.span = span;
        let merge_target = self.close_target();
        let again = self.drop_unchanging(&mut header, again);
        if next_target.edges.is_empty() {
            return Ok(self.finish(ConstructKind::Scope { body }, Hint::None, &[], &merge_target));
        }
        let label = self.new_label();
        let function = &mut self.folder.out.function;
        function.labels[label].parameters = header.parameters.into();
        if let Some(again) = again {
            function.regions[continuing].terminator = Terminator::Jump(label, function.add_list(&again));
        }
        let kind = ConstructKind::Loop { header: label, body, next, continuing };
        Ok(self.finish(kind, source.hint, &header.first, &merge_target))
    }

    /// The promoted variables that a loop may write. The memory that it may write gets a new version, and so
    /// does all shared memory, since a loop may be waiting for it to change.
    fn changing_slots(&mut self, inst: InstId) -> Vec<Slot> {
        let construct = ConstructId::from_u32(self.frame.source.insts[inst].immediate);
        let mut slots = Slot::SHARED.to_vec();
        for root in self.usage.written_in(self.frame.id, construct) {
            let pointer = self.value(root);
            self.state().slots_behind(pointer, &mut slots);
        }
        let token = self.folder.token();
        slots.retain(|&slot| {
            let (value, is_repeat) = (self.slots.get(slot), self.slots.is_set_at_this_level(slot));
            let is_version = self.folder.type_of(value) == TypeId::VOID;
            self.slots.set(slot, if is_version { token } else { value });
            !is_repeat && !is_version
        });
        slots
    }

    /// Binds the source's header parameters and sets the variables to the output's. `like` gives their types.
    fn enter(&mut self, source: &Loop, header: &Header, like: &[Value], count: usize) {
        let mut leaves = header.parameters.iter().copied().zip(header.first.iter().copied());
        let values: Values = like.iter().map(|&like| self.assemble(self.folder.type_of(like), &mut leaves)).collect();
        self.bind_label(source.header, &values[..count]);
        header.slots.iter().zip(&values[count..]).for_each(|(&slot, &value)| self.slots.set(slot, value));
    }

    fn next_arguments(&mut self, source: &Loop, header: &Header, exit: Exit) -> Option<Vec<Value>> {
        (exit.goal == Goal::Label(source.header)).then(|| {
            let mut leaves = Vec::with_capacity(header.first.len());
            exit.arguments.iter().for_each(|&argument| self.flatten(argument, &mut leaves));
            header.slots.iter().for_each(|&slot| self.flatten(self.slots.get(slot), &mut leaves));
            leaves
        })
    }

    fn flatten(&mut self, value: Value, leaves: &mut Vec<Value>) {
        let ty = self.folder.type_of(value);
        match split_count(&mut self.folder, ty) {
            Some(_) => self.folder.elements(value).into_iter().for_each(|element| self.flatten(element, leaves)),
            None => leaves.push(value),
        }
    }

    /// The reverse of `flatten`, from parameters and their first values.
    fn assemble(&mut self, ty: TypeId, leaves: &mut impl Iterator<Item = (InstId, Value)>) -> Value {
        let Some(count) = split_count(&mut self.folder, ty) else {
            let (parameter, first) = leaves.next().expect("each leaf has a parameter");
            let is_non_uniform = self.folder.matching::<1>(Op::NonUniform, first).is_some();
            return if is_non_uniform { self.folder.mark(Op::NonUniform, parameter.into()) } else { parameter.into() };
        };
        let elements: Values =
            (0..count).map(|at| self.assemble(self.folder.types().element(ty, at), leaves)).collect();
        self.folder.construct(ty, &elements)
    }

    /// Replaces each parameter that only ever has its first value by that value.
    fn drop_unchanging(&mut self, header: &mut Header, again: Option<Vec<Value>>) -> Option<Vec<Value>> {
        let is_repeated = again.is_some();
        let again = again.unwrap_or_else(|| header.first.clone());
        let (parameters, first) = (std::mem::take(&mut header.parameters), std::mem::take(&mut header.first));
        let mut kept = Vec::new();
        for ((parameter, first), again) in parameters.into_iter().zip(first).zip(again) {
            let resolved = self.joins.aliases.resolve(again);
            if resolved == parameter.into() || resolved == first || self.folder.is_undefined(resolved) {
                self.joins.aliases.add(parameter, first);
            } else {
                header.parameters.push(parameter);
                header.first.push(first);
                kept.push(again);
            }
        }
        is_repeated.then_some(kept)
    }
}
