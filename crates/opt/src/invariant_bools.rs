//! Makes a loop carry a bool as an integer, if the bool's next value is computed before the loop.
//!
//! NVIDIA's Vulkan driver (580) crashes while it compiles most loops of this shape:
//!
//! ```hlsl
//! bool seen = true, wanted = x > 3;
//! for (uint i = 0; i < n; i++) seen = wanted;
//! ```
//!
//! It takes the same loop once the parameter is a `uint`:
//!
//! ```hlsl
//! uint carried = true ? 1 : 0, next = wanted ? 1 : 0;
//! for (uint i = 0; seen = carried != 0, i < n; i++) carried = next;
//! ```
//!
//! Constants and vectors of bools do no harm, and are left alone. Folding may undo the change, so it comes last.

use hlslc_ir::{ConstructKind, Function, InstId, List, Module, Op, RegionId, Terminator, TypeId, Value};

use crate::graph::{Graph, regions_within};

pub fn carry_invariant_bools_as_integers(module: &mut Module) {
    for function in module.functions.values_mut() {
        let carries_bool = |kind: &ConstructKind| match *kind {
            ConstructKind::Loop { header, .. } => {
                function.labels[header].parameters.iter().any(|&parameter| function.insts[parameter].ty == TypeId::BOOL)
            }
            _ => false,
        };
        if !function.constructs.values().any(|construct| carries_bool(&construct.kind)) {
            continue;
        }
        let numbers = [0, 1].map(|number| module.constants.u32(number));
        let graph = Graph::of(function);
        // Every loop is judged before any changes, since the graph does not follow the changes.
        let mut found = Vec::new();
        for &(region, _) in &graph.regions {
            for &inst in function.regions[region].insts.iter().filter(|&&inst| function.insts[inst].op == Op::Control) {
                found.extend(invariant_bools(function, &graph, region, inst));
            }
        }
        for carried in found {
            carried.make_integer(function, numbers);
        }
    }
}

/// A parameter of a loop's header.
struct Carried {
    /// The region that the loop is in.
    region: RegionId,
    control: InstId,
    position: usize,
}

/// The arguments with which a loop starts its next iteration.
fn next_arguments(function: &Function, control: InstId) -> Option<List> {
    let ConstructKind::Loop { continuing, .. } = function.construct(control).kind else { return None };
    let Terminator::Jump(_, arguments) = function.regions[continuing].terminator else { return None };
    Some(arguments)
}

fn invariant_bools(function: &Function, graph: &Graph, region: RegionId, control: InstId) -> Vec<Carried> {
    let Some(arguments) = next_arguments(function, control) else { return Vec::new() };
    let is_outside =
        |inst| std::iter::successors(graph.owner(inst), |&owner| graph.owner(owner)).all(|it| it != control);
    let is_invariant_bool = |inst| function.insts[inst].ty == TypeId::BOOL && is_outside(inst);
    let arguments = function.list(arguments).iter().enumerate();
    let invariant = arguments.filter(|(_, argument)| argument.as_inst().is_some_and(is_invariant_bool));
    invariant.map(|(position, _)| Carried { region, control, position }).collect()
}

impl Carried {
    fn make_integer(self, function: &mut Function, [zero, one]: [Value; 2]) {
        let Self { region, control, position } = self;
        let ConstructKind::Loop { header, body, continuing, .. } = function.construct(control).kind else { return };
        let span = function.insts[control].span;

        let start = function.regions[region].insts.iter().position(|&inst| inst == control).expect("it is there");
        for arguments in next_arguments(function, control).into_iter().chain([function.insts[control].operands]) {
            let condition = function.list(arguments)[position];
            let integer = function.add_inst(Op::Select, TypeId::U32, 0, &[condition, one, zero], span);
            function.regions[region].insts.insert(start, integer);
            function.list_mut(arguments)[position] = integer.into();
        }

        // The old parameter becomes the comparison, so that its uses in the body need no change.
        let integer = function.add_inst(Op::Parameter, TypeId::U32, 0, &[], span);
        let old = std::mem::replace(&mut function.labels[header].parameters[position], integer);
        let comparison = function.add_inst(Op::NotEqual, TypeId::BOOL, 0, &[integer.into(), zero], span);
        function.insts[old] = function.insts[comparison];
        function.regions[body].insts.insert(0, old);
        // The continuing region does not see the body's values, so it has a comparison of its own.
        if replace_uses(function, continuing, old.into(), comparison.into()) {
            function.regions[continuing].insts.insert(0, comparison);
        }
    }
}

/// Replaces a value in a region and those within it, and says whether code used it there.
fn replace_uses(function: &mut Function, region: RegionId, old: Value, new: Value) -> bool {
    let mut lists = Vec::new();
    let mut notes = Vec::new();
    for region in regions_within(function, &[region]) {
        for &inst in &function.regions[region].insts {
            if function.insts[inst].op.is_note() { &mut notes } else { &mut lists }.push(function.insts[inst].operands);
            if function.insts[inst].op == Op::Control
                && let ConstructKind::Switch { cases } = &function.construct(inst).kind
            {
                lists.extend(cases.iter().map(|case| case.arguments));
            }
        }
        if let Terminator::Jump(_, arguments) = function.regions[region].terminator {
            lists.push(arguments);
        }
    }
    let mut is_used = false;
    for list in lists {
        for value in function.list_mut(list).iter_mut().filter(|value| **value == old) {
            *value = new;
            is_used = true;
        }
    }
    for list in notes {
        for value in function.list_mut(list).iter_mut().filter(|value| **value == old) {
            *value = if is_used { new } else { Value::ABSENT };
        }
    }
    is_used
}
