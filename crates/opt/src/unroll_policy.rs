//! Chooses loops to unroll that their author gave no hint.

use crate::graph::Graph;
use hlslc_ir::{ConstructKind, Family, Function, Hint, InstId, Op};

/// Gives those loops a hint, and says whether there were any.
pub fn choose(function: &mut Function) -> bool {
    let graph = Graph::of(function);
    let needy = graph.insts(function).filter(|&inst| lacks_constant(function, inst));
    let around = needy.flat_map(|inst| std::iter::successors(graph.owner(inst), |&control| graph.owner(control)));
    let chosen: Vec<InstId> = around
        .filter(|&control| {
            let construct = function.construct(control);
            matches!(construct.kind, ConstructKind::Loop { .. }) && construct.hint == Hint::None
        })
        .collect();
    chosen.iter().for_each(|&control| function.construct_mut(control).hint = Hint::Unroll(None));
    !chosen.is_empty()
}

/// Whether an instruction has an operand that the targets take only as a constant, and that is not one yet.
fn lacks_constant(function: &Function, inst: InstId) -> bool {
    let op = function.insts[inst].op;
    let immediate = if op == Op::Gather { "channel" } else { "offset" };
    let mut operands = op.operands().unwrap_or_default().iter().zip(function.operands(inst));
    op.family() == Family::Image
        && operands.any(|(declared, operand)| operand.as_inst().is_some() && declared.name == immediate)
}
