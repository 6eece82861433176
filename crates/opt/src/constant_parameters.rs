//! Finds the label parameters that only ever hold one constant, or nothing.
//!
//! A rebuild sees this at an ordinary label, but not around a loop, whose parameters it meets before their arguments.
//!
//! Parameters that pass values to each other form a *web*. If all that enters a web from outside is one constant, every
//! parameter in it is that constant: in `x = 1; while (..) { if (..) x = 1; }`, the loop and the branch both carry 1.

use crate::graph::Graph;
use crate::replacements::Replacements;
use hlslc_ir::{Constant, ConstructKind, FunctionId, InstId, Module, Op, Value};
use smallvec::{SmallVec, smallvec};

/// How many parameters may pass a constant around among themselves.
const LARGEST_WEB: usize = 24;

pub fn replace(module: &mut Module, id: FunctionId, graph: &Graph) {
    let function = &module.functions[id];
    let mut replacements = Replacements::default();
    for construct in graph.regions.iter().filter_map(|&(_, owner)| Some(function.construct(owner?))) {
        let ConstructKind::Loop { header, .. } = construct.kind else { continue };
        for &parameter in &function.labels[header].parameters {
            if let Some(constant) = only_constant(module, id, graph, parameter) {
                replacements.add(parameter, constant);
            }
        }
    }
    replacements.apply(&mut module.functions[id]);
}

fn only_constant(module: &Module, id: FunctionId, graph: &Graph, start: InstId) -> Option<Value> {
    let function = &module.functions[id];
    let mut web: SmallVec<[InstId; LARGEST_WEB]> = smallvec![start];
    let mut next = 0;
    let mut constant = None;
    let mut unset = None;
    while let Some(&parameter) = web.get(next) {
        next += 1;
        for argument in graph.arguments(function, parameter) {
            match argument.as_inst() {
                None if module.constants.get(argument) == Some(&Constant::Undefined) => {}
                None if module.constants.get(argument) == Some(&Constant::Unset) => unset = Some(argument),
                None if *constant.get_or_insert(argument) == argument => {}
                Some(inst) if web.contains(&inst) => {}
                Some(inst)
                    if function.insts[inst].op == Op::Parameter
                        && graph.owner(inst).is_some()
                        && web.len() < LARGEST_WEB =>
                {
                    web.push(inst);
                }
                _ => return None,
            }
        }
    }
    // What was never set reads as zero, so it agrees with a zero.
    match constant {
        Some(constant) if unset.is_some() && module.constants.bits(constant) != Some(0) => None,
        _ => constant.or(unset),
    }
}
