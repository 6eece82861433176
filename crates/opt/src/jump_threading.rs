//! *Jump threading*: a jump that only leads to a branch with a known outcome goes straight to where that branch goes.
//!
//! The usual source is a function that returns whether it has filled its `out` parameters:
//!
//! ```text
//! scope {                                          scope {
//!   if missed { jump done(false, unset) }            if missed { return }
//!   jump done(true, x)                      =>       jump done(true, x)
//! } done(found, hit)                               } done(found, hit)
//! if found {} else { return }                      if found {} else { return }
//! ```
//!
//! The next rebuild then drops the second branch, and the parameters that no longer differ. Only arms without
//! instructions are threaded, so no code is copied and none runs with other lanes than before.

use crate::graph::regions_within;
use hlslc_ir::{Builder, ConstructKind, Function, InstId, LabelId, Op, RegionId, Terminator, Value, Values};

pub fn thread(builder: &mut Builder) {
    region(builder, Function::BODY);
}

fn region(builder: &mut Builder, id: RegionId) {
    for at in 0..builder.function.regions[id].insts.len() {
        let insts = &builder.function.regions[id].insts;
        let inst = insts[at];
        if builder.function.insts[inst].op != Op::Control {
            continue;
        }
        let next = insts[at + 1..].iter().copied().find(|&next| !builder.function.insts[next].op.is_note());
        for inner in builder.function.construct(inst).kind.regions() {
            region(builder, inner);
        }
        if let Some(exit) = next.and_then(|next| exit_after(&builder.function, inst, next)) {
            redirect(builder, inst, &exit);
        }
    }
}

/// A branch on a parameter of a merge label, right after that label, with an arm that only leaves.
struct Exit {
    merge: LabelId,
    /// The position of the condition among the label's parameters.
    condition: usize,
    leaves_if: bool,
    terminator: Terminator,
}

fn exit_after(function: &Function, control: InstId, next: InstId) -> Option<Exit> {
    let merge = function.construct(control).merge;
    let parameters = &function.labels[merge].parameters;
    // A lone condition, such as that of `a || b`, is better computed without a branch.
    if parameters.len() < 2 || function.insts[next].op != Op::Control {
        return None;
    }
    let branch = function.construct(next);
    let ConstructKind::If { then, otherwise } = branch.kind else { return None };
    let condition = parameters.iter().position(|&parameter| Value::from(parameter) == function.operands(next)[0])?;
    [(true, then), (false, otherwise)].into_iter().find_map(|(leaves_if, arm)| {
        let is_empty = function.code_of(arm).next().is_none();
        let arm = &function.regions[arm];
        let stays = matches!(arm.terminator, Terminator::Jump(label, _) if label == branch.merge);
        (is_empty && !stays).then_some(Exit { merge, condition, leaves_if, terminator: arm.terminator })
    })
}

/// Redirects the jumps inside a construct that are sure to take the exit.
fn redirect(builder: &mut Builder, control: InstId, exit: &Exit) {
    let leaving = builder.module.constants.bool(exit.leaves_if);
    let parameters = builder.parameters(exit.merge);
    let function = &mut builder.function;
    for id in regions_within(function, &function.construct(control).kind.regions()) {
        let Terminator::Jump(label, arguments) = function.regions[id].terminator else { continue };
        let arguments = function.list(arguments);
        if label != exit.merge || arguments[exit.condition] != leaving {
            continue;
        }
        let on_this_edge = |value: Value| match parameters.iter().position(|&parameter| parameter == value) {
            Some(at) => arguments[at],
            None => value,
        };
        function.regions[id].terminator = match exit.terminator {
            Terminator::Jump(goal, list) => {
                let values: Values = function.list(list).iter().copied().map(on_this_edge).collect();
                Terminator::Jump(goal, function.add_list(&values))
            }
            Terminator::Return(value) => Terminator::Return(on_this_edge(value)),
            Terminator::Unreachable => Terminator::Unreachable,
        };
    }
}
