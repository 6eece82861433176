//! Puts an array value in a variable when it is read at an index that is not constant. The variable is written
//! once, where the array is computed.
//!
//! ```text
//! a = construct(x, y)                  a = construct(x, y); v = variable; store v, a
//! e = extract_dynamic(a, i)     =>     e = load(access(v, i))
//! ```

use crate::graph::Graph;
use crate::rewrite::rewrite;
use hlslc_ir::{Builder, Function, InstId, Module, Op, Type, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn spill(builder: &mut Builder) {
    let function = &builder.function;
    if !function.insts.keys().any(|inst| is_array_read(builder.module, function, inst)) {
        return;
    }
    let graph = Graph::of(function);
    let reads = graph.insts(function).filter(|&inst| is_array_read(builder.module, function, inst));
    let indexed = reads.map(|read| function.operands(read)[0]).collect();
    let mut spiller = Spiller { indexed, homes: FxHashMap::default() };
    rewrite(builder, &mut |builder, inst| spiller.rule(builder, inst));
}

fn is_array_read(module: &Module, function: &Function, inst: InstId) -> bool {
    function.insts[inst].op == Op::ExtractDynamic
        && matches!(module.types[module.type_of(function, function.operands(inst)[0])], Type::Array(..))
}

struct Spiller {
    indexed: FxHashSet<Value>,
    /// The memory that holds each value, and that nothing writes again while the value is visible.
    homes: FxHashMap<Value, Value>,
}

impl Spiller {
    fn rule(&mut self, builder: &mut Builder, id: InstId) -> Option<Value> {
        let inst = builder.function.insts[id];
        let operands = Values::from_slice(builder.function.operands(id));
        let pointer = if is_array_read(builder.module, &builder.function, id) {
            // A label's parameter has no place of its own in a region, so it is copied where it is read.
            let array = self.homes.get(&operands[0]).copied().unwrap_or_else(|| copy_to_variable(builder, operands[0]));
            builder.access(array, operands[1])
        } else if inst.op == Op::Extract
            && builder.module.types.scalar_of(builder.type_of(operands[0])).is_none()
            && let Some(&aggregate) = self.homes.get(&operands[0])
        {
            builder.access_at(aggregate, inst.immediate)
        } else if self.indexed.contains(&id.into()) {
            let array = builder.emit_with(inst.op, inst.ty, inst.immediate, &operands);
            self.homes.insert(array, copy_to_variable(builder, array));
            return Some(array);
        } else {
            return None;
        };
        let element = builder.load(pointer);
        self.homes.insert(element, pointer);
        Some(element)
    }
}

fn copy_to_variable(builder: &mut Builder, value: Value) -> Value {
    let variable = builder.variable(builder.type_of(value));
    builder.store(variable, value);
    variable
}
