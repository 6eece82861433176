//! Loop unrolling, by running the loop on what is known.
//!
//! No trip count is worked out. The body is read once for each iteration, with the counter's value folded, until its
//! exit test is a constant that says to leave:
//!
//! ```text
//! for (i = 0; i < 2; i++) s += a[i];    reads as    0 < 2 is true;  s1 = s + a[0]
//!                                                   1 < 2 is true;  s2 = s1 + a[1]
//!                                                   2 < 2 is false: leave
//! ```
//!
//! So any counter will do, and a `break` on a dynamic condition becomes a jump out of a `Scope`. If the iterations give
//! no sign of an end, all that was written for them is thrown away, and the loop stays a loop.

use super::loops::Loop;
use super::{Destination, Flow, Frame, Rebuilder, Unroll};
use crate::error::Result;
use hlslc_ir::{FunctionId, Hint, InstId, LabelId, RegionId, Terminator};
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
    /// How much patience the iteration uses up.
    fn cost(self) -> u32 {
        match self {
            Self::NoTestYet | Self::Undecided => 16,
            Self::LaterTestDecided => 1,
            Self::Decided => 0,
        }
    }
}

#[derive(Clone, Copy)]
struct Iteration {
    function: FunctionId,
    merge: LabelId,
    progress: Progress,
}

#[derive(Default)]
pub struct Unrolling {
    pub has_unrolled: bool,
    /// Of the innermost loop that is being unrolled.
    current: Option<Iteration>,
    /// Trying these again at every call or in every outer iteration would multiply the cost of failing.
    failed: FxHashSet<(FunctionId, InstId)>,
}

impl Unrolling {
    /// Takes note of a branch, which may be a test for leaving the loop.
    pub(super) fn note_branch(&mut self, frame: &Frame, arms: [RegionId; 2], is_constant: bool) {
        let Some(iteration) = &mut self.current else { return };
        let leaves = |arm| match frame.source.regions[arm].terminator {
            Terminator::Jump(label, _) => label == iteration.merge,
            Terminator::Return(_) => true,
            Terminator::Unreachable => false,
        };
        if iteration.function == frame.id && arms.into_iter().any(leaves) {
            iteration.progress = match (iteration.progress, is_constant) {
                (Progress::NoTestYet, true) => Progress::Decided,
                (Progress::NoTestYet, false) => Progress::Undecided,
                (Progress::Undecided, true) => Progress::LaterTestDecided,
                (earlier, _) => earlier,
            };
        }
    }
}

impl Rebuilder<'_, '_> {
    /// Unrolls a loop if that is wanted and works.
    pub(super) fn try_unrolling(&mut self, source: &Loop) -> Result<Option<Flow>> {
        let key = (self.frame.id, source.inst);
        let is_wanted = match self.shared.unroll {
            Unroll::Nothing => false,
            Unroll::Hinted => matches!(source.hint, Hint::Unroll(_)),
            Unroll::Chosen(loops) => loops.contains(&key),
        };
        if !is_wanted || self.unrolling.failed.contains(&key) {
            return Ok(None);
        }
        let outer = self.unrolling.current;
        let hlslc_ir::Builder { span, scope, .. } = self.folder.out;
        let unrolled = self.unroll(source)?;
        self.unrolling.current = outer;
        if unrolled.is_some() {
            self.unrolling.has_unrolled = true;
        } else {
            self.folder.out.span = span;
            self.folder.out.scope = scope;
            self.unrolling.failed.insert(key);
        }
        Ok(unrolled)
    }

    /// Leaves no trace if the loop does not end in time.
    fn unroll(&mut self, source: &Loop) -> Result<Option<Flow>> {
        let bound = if let Hint::Unroll(Some(bound)) = source.hint { bound } else { 0 };
        let merge = Destination::Label(source.merge);
        let first_region = self.folder.out.function.regions.len();
        let mut arguments = self.values_of(self.frame.source.operands(source.inst));
        let scope = self.open_scope(merge);
        let mut patience = PATIENCE.max(bound.saturating_mul(Progress::Undecided.cost()));
        for _ in 0..=MOST_ITERATIONS.max(bound) {
            let iteration = Iteration { function: self.frame.id, merge: source.merge, progress: Progress::NoTestYet };
            self.unrolling.current = Some(iteration);
            self.bind_label(source.header, &arguments);
            let exit = match self.scoped(Destination::Label(source.next), source.body)? {
                Flow::Continues(arguments) => {
                    self.bind_label(source.next, &arguments);
                    self.region(source.continuing)?
                }
                Flow::Leaves(exit) => exit,
            };
            if exit.destination != Destination::Label(source.header) {
                return Ok(Some(self.close_scope(scope, merge, exit)));
            }
            arguments = exit.arguments;
            let cost = self.unrolling.current.map_or(0, |iteration| iteration.progress.cost());
            let Some(left) = patience.checked_sub(cost) else { break };
            patience = left;
        }

        // Forget the iterations: their definitions, their jumps to outer labels, and their code.
        self.close_join_point();
        for point in &mut self.join_points {
            point.edges.retain(|edge| (edge.region.as_u32() as usize) < first_region);
        }
        let out = &mut self.folder.out;
        out.function.regions[out.region].insts.truncate(scope.first_inst);
        self.folder.hide_since(scope.visibility);
        Ok(None)
    }
}
