//! Keeps, at `-Od`, the dead code that a debugger's notes speak of, so that every statement runs and every variable has
//! its value.
//!
//! Debug information must not change what a shader needs of an application, nor make it invalid. So code stays dead if
//! it would read a resource that the live code does not, or use an op that the stage may lack. Each note's code is marked
//! on trial, and the marks are taken back if they reach such an instruction.

use super::{ALL, Marker, Mask};
use cranelift_entity::{EntityRef, EntitySet};
use hlslc_ir::{Availability, Constant, FunctionId, GlobalId, InstId, Op, Stage, Storage, Type, TypeId, Types, Value};
use rustc_hash::FxHashSet;

pub(super) fn keep_noted(marker: &mut Marker, id: FunctionId) {
    let Marker { module, function, graph, .. } = *marker;
    let entry = module.roots_with_entry_points().find(|&(root, _)| root == id).and_then(|(_, entry)| entry);
    let mut keeper = Keeper {
        stage: entry.map(|entry| entry.stage),
        used_globals: EntitySet::new(),
        used_ops: FxHashSet::default(),
        settled: marker.live.clone(),
        refused: EntitySet::new(),
        marker,
    };
    for inst in graph.insts(function).filter(|inst| keeper.settled[inst.index()] != 0) {
        keeper.used_ops.insert(function.insts[inst].op);
        keeper.used_globals.extend(function.operands(inst).iter().filter_map(|&it| module.global_behind(function, it)));
    }
    for inst in function.instructions() {
        match function.insts[inst].op {
            Op::Stop => keeper.keep(graph.owner(inst).map_or(Value::ABSENT, Value::from)),
            Op::Declare => keeper.keep(function.operands(inst)[0]),
            _ => {}
        }
    }
}

fn holds_resource(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    matches!(types[ty], Type::Resource(_)) || types.members(ty).iter().any(|member| holds_resource(types, member.ty))
}

struct Keeper<'k, 'a> {
    marker: &'k mut Marker<'a>,
    /// Of the entry point, if this is its own function.
    stage: Option<Stage>,
    used_globals: EntitySet<GlobalId>,
    used_ops: FxHashSet<Op>,
    /// The marks that will not be taken back.
    settled: Vec<Mask>,
    /// What has failed its trial.
    refused: EntitySet<InstId>,
}

impl Keeper<'_, '_> {
    /// Keeps a value, or else as many of its elements as can be kept.
    fn keep(&mut self, value: Value) {
        let Marker { module, function, .. } = *self.marker;
        let Some(inst) = value.as_inst().filter(|&inst| self.settled[inst.index()] != ALL) else { return };
        if self.refused.contains(inst)
            || !holds_resource(&module.types, function.insts[inst].ty) && self.try_keeping(inst)
        {
            return;
        }
        self.refused.insert(inst);
        for &element in function.operands_if(Op::Construct, value).unwrap_or_default() {
            self.keep(element);
        }
    }

    fn try_keeping(&mut self, wanted: InstId) -> bool {
        self.marker.need(wanted.into(), ALL);
        let mut marked = Vec::new();
        let mut is_harmless = true;
        while is_harmless && let Some(inst) = self.marker.pending.pop() {
            marked.push(inst);
            is_harmless = self.settled[inst.index()] != 0 || self.is_harmless(inst);
            self.marker.need_construct(self.marker.graph.owner(inst));
            self.marker.mark_operands(inst);
        }
        marked.append(&mut self.marker.pending);
        for index in marked.into_iter().map(InstId::index) {
            if is_harmless {
                self.settled[index] = self.marker.live[index];
            } else {
                self.marker.live[index] = self.settled[index];
            }
        }
        is_harmless
    }

    fn is_harmless(&self, id: InstId) -> bool {
        let Marker { module, function, target, .. } = *self.marker;
        let inst = &function.insts[id];
        let Availability { stages, model, .. } = module.availability(function, id);
        let is_in_stage =
            stages == Availability::EVERYWHERE.stages || self.stage.is_some() && stages.contains(self.stage);
        let exists = (target.has_op)(inst.op) || module.fallback_for(function, id).is_some();
        let is_available = is_in_stage && exists && model == Availability::EVERYWHERE.model;
        let is_chosen_resource = module.types.is_handle(inst.ty) && !matches!(inst.op, Op::Load | Op::FromHeap);
        !self.refused.contains(id)
            && (is_available || self.used_ops.contains(&inst.op))
            && !is_chosen_resource
            && function.operands(id).iter().all(|&operand| self.is_harmless_operand(operand))
    }

    fn is_harmless_operand(&self, operand: Value) -> bool {
        let Marker { module, function, .. } = *self.marker;
        match module.constants.get(operand) {
            Some(&Constant::Address(global)) => {
                let storage = &module.globals[global].storage;
                // A pixel shader may declare Vulkan's `PointSize`, but not read it.
                self.used_globals.contains(global)
                    || matches!(storage, Storage::Private | Storage::Constant(_) | Storage::Ray(_))
                    || matches!(storage, Storage::Input(input) if input.vulkan_builtin.is_none())
            }
            // A resource that was never assigned.
            Some(_) => !holds_resource(&module.types, module.type_of(function, operand)),
            None => true,
        }
    }
}
