//! Marks everything that feeds an [`Op::Precise`]: through labels, variables and the conditions that choose.

use crate::graph::{Graph, selector_of};
use cranelift_entity::EntitySet;
use hlslc_ir::{Flags, Function, InstId, Op, Value};

pub fn spread(function: &mut Function) {
    let graph = Graph::of(function);
    let marks = graph.insts(function).filter(|&inst| function.insts[inst].op == Op::Precise);
    let mut pending: Vec<Value> = marks.map(Value::from).collect();
    let mut seen = EntitySet::<InstId>::new();
    while let Some(value) = pending.pop() {
        let Some(inst) = value.as_inst().filter(|&inst| seen.insert(inst)) else { continue };
        function.insts[inst].flags |= Flags::PRECISE;
        pending.extend_from_slice(function.operands(inst));
        match function.insts[inst].op {
            Op::Variable => pending.extend(graph.stores(inst).map(Value::from)),
            Op::Parameter => {
                pending.extend(graph.arguments(function, inst));
                pending.extend(graph.owner(inst).and_then(|control| selector_of(function, control)));
            }
            _ => {}
        }
    }
}
