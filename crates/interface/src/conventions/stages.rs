//! How stages look on Vulkan.

use hlslc_ir::{
    Builder, Function, FunctionId, GlobalId, Inst, Module, Op, Storage, SystemValue, Terminator, TypeId, Value, Values,
};

/// Under a semantic on a struct, each field takes the next index, even if it is an array or a matrix. The indices
/// show in the variables' names, and decide their locations where those are in alphabetical order.
pub fn count_semantics_by_variable(module: &mut Module) {
    let mut previous = 0u32;
    for global in module.globals.values_mut() {
        if let Storage::Input(variable) | Storage::Output(variable) = &mut global.storage {
            if variable.follows_previous && variable.system_value.is_none() {
                variable.semantic_index = previous.saturating_add(1);
            }
            previous = variable.semantic_index;
        }
    }
}

/// Vulkan has no phase for patch constants: the first control point's invocation computes them, after a barrier.
pub fn join_hull_phases(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let entry = &mut module.entry_points[index];
        let Some(patch_phase) = entry.patch_function.take() else { continue };
        let point_phase = entry.function;
        let control_point = module.entry_points[index]
            .inputs
            .iter()
            .copied()
            .find(|&input| module.stage_variable(input).system_value == Some(SystemValue::OutputControlPointID));
        share_statics(module, point_phase, patch_phase);
        let control_point = control_point.expect("lowering gives every hull shader this input");
        let joined = run_in_turn(module, point_phase, patch_phase, control_point);
        module.entry_points[index].function = module.functions.push(joined);
    }
}

fn run_in_turn(module: &mut Module, point_phase: FunctionId, patch_phase: FunctionId, point: GlobalId) -> Function {
    let Function { name, span, .. } = module.functions[point_phase];
    let mut builder = Builder::new(module, Function::new(name, span, TypeId::VOID));
    let call = |builder: &mut Builder, phase: FunctionId| {
        builder.emit_with(Op::Call, TypeId::VOID, phase.as_u32(), &[]);
        Values::new()
    };
    call(&mut builder, point_phase);
    let address = builder.module.address(point);
    let point = builder.load(address);
    let zero = builder.module.zero(builder.type_of(point));
    builder.emit(Op::PatchBarrier, TypeId::VOID, &[]);
    let is_first = builder.emit(Op::Equal, TypeId::BOOL, &[point, zero]);
    builder.if_else(is_first, &[], |builder| call(builder, patch_phase), |_| Values::new());
    builder.terminate(Terminator::Return(Value::ABSENT));
    builder.function
}

/// One invocation runs both phases, so the second sees the statics as the first left them.
fn share_statics(module: &mut Module, point_phase: FunctionId, patch_phase: FunctionId) {
    let code = |phase: FunctionId| {
        let function = &module.functions[phase];
        function.regions[Function::BODY].insts.iter().map(|&id| (id, initialized_static(module, &function.insts[id])))
    };
    let done: Vec<_> = code(point_phase).filter_map(|(_, global)| global).collect();
    let kept = code(patch_phase).filter(|(_, global)| global.is_none_or(|global| !done.contains(&global)));
    module.functions[patch_phase].regions[Function::BODY].insts = kept.map(|(id, _)| id).collect();
}

/// The static whose initialiser `inst` calls. Such a function has the span of its variable.
fn initialized_static(module: &Module, inst: &Inst) -> Option<GlobalId> {
    if inst.op != Op::Call {
        return None;
    }
    let span = module.functions[FunctionId::from_u32(inst.immediate)].span;
    let mut statics = module.globals.iter().filter(|(_, global)| matches!(global.storage, Storage::Private));
    statics.find(|(_, global)| global.span == span).map(|(id, _)| id)
}
