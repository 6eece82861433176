//! Finds the exits of loops that need a false edge back into the loop.
//!
//! DXIL's loops are the natural loops of a control-flow graph, so code from which control can only leave a loop is not
//! part of it. A driver may run such code after the last iteration, once for all lanes. That breaks a waterfall loop:
//!
//! ```hlsl
//! for (;;) {
//!     uint current = WaveReadLaneFirst(wanted);
//!     if (current == wanted) {
//!         value = textures[current].Load(0); // `current` is uniform here, and not after the loop
//!         break;
//!     }
//! }
//! ```
//!
//! The writer therefore ends such a path in a branch that could go round again, on a condition that drivers leave
//! alone. A path needs one if its loop has a wave op and the path does more than arithmetic. That covers the paths that
//! depend on the op through memory or through a branch, as well as through values.
//!
//! Each such loop is read backwards, keeping track of the [`Fate`] of control at each point.

use hlslc_ir::{ConstructKind, Effects, Family, Function, InstId, LabelId, Op, RegionId, Terminator};
use rustc_hash::FxHashMap;

/// For each region whose terminator needs false edges, the `next` labels that they lead to, outermost loop first.
pub type FalseEdges = FxHashMap<RegionId, Vec<LabelId>>;

/// Whether the result of an op depends on which lanes of the wave run it together.
pub fn is_wave_op(op: Op) -> bool {
    op.family() == Family::Wave && op.effects() == Effects::Convergent
}

/// `calls_wave_op` tells whether a call leads to a wave op.
pub fn false_edges(function: &Function, calls_wave_op: impl Fn(InstId) -> bool) -> FalseEdges {
    let mut edges = FalseEdges::default();
    let mut loops = Vec::new();
    find_wave_loops(function, Function::BODY, &calls_wave_op, &mut loops);
    for &(body, next) in loops.iter().rev() {
        let fates = FxHashMap::from_iter([(next, Fate::Repeats)]);
        Search { function, next, fates, edges: &mut edges }.region(body);
    }
    edges
}

/// Adds the body and the `next` label of each loop that has a wave op, inner loops first. Gives whether the region has
/// a wave op at any depth.
fn find_wave_loops(
    function: &Function,
    region: RegionId,
    calls_wave_op: &impl Fn(InstId) -> bool,
    loops: &mut Vec<(RegionId, LabelId)>,
) -> bool {
    let mut has_wave_op = false;
    for &inst in &function.regions[region].insts {
        has_wave_op |= match function.insts[inst].op {
            Op::Control => {
                let kind = &function.construct(inst).kind;
                let mut is_inside = false;
                for inner in kind.regions() {
                    is_inside |= find_wave_loops(function, inner, calls_wave_op, loops);
                }
                if is_inside && let ConstructKind::Loop { body, next, .. } = *kind {
                    loops.push((body, next));
                }
                is_inside
            }
            Op::Call => calls_wave_op(inst),
            op => is_wave_op(op),
        };
    }
    has_wave_op
}

/// Where control can go from a point in the loop.
#[derive(Clone, Copy)]
enum Fate {
    /// Control never gets to the point.
    Unreached,
    /// Every path leaves the loop. The region is one of those that end in an exit.
    Leaves(RegionId),
    /// Some path goes round again.
    Repeats,
}

impl Fate {
    /// The fate of a branch between two points.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, _) | (_, Self::Repeats) => other,
            _ => self,
        }
    }
}

struct Search<'a> {
    function: &'a Function,
    /// The label that starts the loop's next iteration.
    next: LabelId,
    /// A jump to a label that is not here leaves the loop.
    fates: FxHashMap<LabelId, Fate>,
    edges: &'a mut FalseEdges,
}

impl Search<'_> {
    /// Gives the fate at the start of a region.
    fn region(&mut self, id: RegionId) -> Fate {
        let region = &self.function.regions[id];
        let ends_in_construct = region.insts.last().is_some_and(|&last| self.function.insts[last].op == Op::Control);
        let mut fate = match region.terminator {
            Terminator::Jump(label, _) => self.fates.get(&label).copied().unwrap_or(Fate::Leaves(id)),
            Terminator::Unreachable if ends_in_construct => Fate::Unreached,
            Terminator::Unreachable | Terminator::Return(_) => Fate::Leaves(id),
        };
        for &inst in region.insts.iter().rev() {
            let op = self.function.insts[inst].op;
            if op == Op::Control {
                fate = self.construct(inst, fate);
            } else if !op.is_component_wise() && op.family() != Family::Aggregate {
                fate = self.keep_in_loop(fate);
            }
        }
        fate
    }

    fn construct(&mut self, control: InstId, after: Fate) -> Fate {
        let construct = self.function.construct(control);
        self.fates.insert(construct.merge, after);
        match construct.kind {
            ConstructKind::If { then, otherwise } => self.region(then).or(self.region(otherwise)),
            ConstructKind::Scope { body } => self.region(body),
            ConstructKind::Switch { ref cases } => {
                let mut fate = Fate::Unreached;
                for case in cases.iter().rev() {
                    let start = self.region(case.body);
                    self.fates.insert(case.label, start);
                    fate = fate.or(start);
                }
                fate
            }
            // An inner loop counts as more than arithmetic, whatever it holds.
            ConstructKind::Loop { body, next, .. } => {
                self.fates.insert(next, after);
                let start = self.region(body);
                self.keep_in_loop(start)
            }
        }
    }

    /// One false edge is enough to put everything that leads to it in the loop.
    fn keep_in_loop(&mut self, fate: Fate) -> Fate {
        let Fate::Leaves(exit) = fate else { return fate };
        let labels = self.edges.entry(exit).or_default();
        if !labels.contains(&self.next) {
            labels.push(self.next);
        }
        Fate::Repeats
    }
}
