//! Which values are certainly the same in every lane.
//!
//! A value is uniform if it is computed from constants and constant buffers alone. One that comes out of a branch is
//! uniform only if the conditions that chose it are too. What a loop carries is never taken to be.

use crate::graph::{Graph, selector_of};
use hlslc_ir::{Builder, Family, Function, InstId, Module, Op, ResourceKind, Storage, Type, Value};
use rustc_hash::FxHashSet;

/// Whether all of `values` are uniform.
pub fn are_uniform(module: &Module, function: &Function, graph: &Graph, values: &[Value]) -> bool {
    let mut pending = values.to_vec();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(id) = value.as_inst().filter(|&id| seen.insert(id)) else { continue };
        let op = function.insts[id].op;
        let operands = function.operands(id);
        let follows_from_operands = match (op, op.family()) {
            (Op::Parameter, _) => {
                let Some(conditions) = choosing_conditions(function, graph, id) else { return false };
                pending.extend(conditions);
                pending.extend(graph.arguments(function, id));
                true
            }
            (Op::Load, _) => is_constant_memory(module, function, operands[0]),
            (Op::Access | Op::BufferContents, _) => true,
            (_, family) => matches!(family, Family::Aggregate | Family::Arithmetic | Family::Math | Family::Geometry),
        };
        if !follows_from_operands {
            return false;
        }
        pending.extend_from_slice(operands);
    }
    true
}

/// A quick guess, for choices that change only speed: whether a value is at most a few ops away from constants and
/// constant buffers, whatever the indices into those.
pub fn looks_uniform(builder: &Builder, value: Value) -> bool {
    fn within(builder: &Builder, value: Value, steps: u32) -> bool {
        let Some(inst) = builder.function.definition(value) else { return true };
        let operands = builder.function.list(inst.operands);
        if inst.op == Op::Load {
            return is_constant_memory(builder.module, &builder.function, operands[0]);
        }
        let follows_from_operands = inst.op.is_component_wise() || inst.op.family() == Family::Aggregate;
        steps > 0 && follows_from_operands && operands.iter().all(|&operand| within(builder, operand, steps - 1))
    }
    within(builder, value, 3)
}

/// The conditions that decide by which way control comes to a parameter's label. `None` if a loop has a say in that.
pub fn choosing_conditions(function: &Function, graph: &Graph, parameter: InstId) -> Option<Vec<Value>> {
    let owner = graph.owner(parameter)?;
    let mut conditions = Vec::new();
    for way in graph.ways_to(parameter) {
        for control in std::iter::successors(way.from, |&control| graph.owner(control)) {
            if let hlslc_ir::ConstructKind::Loop { .. } = function.construct(control).kind {
                return None;
            }
            conditions.extend(selector_of(function, control));
            if control == owner {
                break;
            }
        }
    }
    Some(conditions)
}

fn is_constant_memory(module: &Module, function: &Function, pointer: Value) -> bool {
    if let Some(global) = module.global_behind(function, pointer) {
        return matches!(
            module.globals[global].storage,
            Storage::Resource(_)
                | Storage::Constant(_)
                | Storage::PushConstant
                | Storage::SpecializationConstant { .. }
        );
    }
    let Some(&[buffer]) = function.operands_if(Op::BufferContents, function.root_of(pointer)) else { return false };
    let buffer = module.types[module.type_of(function, buffer)];
    matches!(buffer, Type::Resource(resource) if resource.kind == ResourceKind::ConstantBuffer)
}
