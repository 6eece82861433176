//! Barriers.

use super::Body;
use crate::binary::Id;
use hlslc_ir::{Barrier, BarrierSemantics, Function, InstId, MemoryTypes, Module, ResourceKind, Stage, family};
use spirv::{MemorySemantics, Op as Spv, Scope};

const GROUP_MEMORY: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

/// Whether a node has a barrier on the records that it puts out, which only the Vulkan memory model can say.
pub fn orders_output_records(module: &Module, function: &Function) -> bool {
    let mut barriers = function.instructions().filter_map(|inst| Barrier::of(module, function, inst));
    barriers.any(is_on_output_records)
}

fn is_on_output_records(barrier: Barrier) -> bool {
    barrier.memory.contains(MemoryTypes::NODE_OUTPUT)
        || matches!(
            barrier.resource,
            Some(ResourceKind::ThreadNodeOutputRecords | ResourceKind::GroupNodeOutputRecords)
        )
}

impl Body<'_, '_> {
    pub(super) fn barrier(&mut self, op: family::Barrier, id: InstId) -> Id {
        let barrier = Barrier::of(self.module, self.function, id).expect("a barrier's flags have been checked");
        let mut memory = MemorySemantics::empty();
        memory.set(DEVICE_MEMORY, barrier.resource.is_some() || barrier.memory.contains(MemoryTypes::UAV));
        memory.set(GROUP_MEMORY, barrier.memory.contains(MemoryTypes::GROUP_SHARED));
        if self.stage == Stage::Node {
            if barrier.memory.intersects(MemoryTypes::NODE_INPUT | MemoryTypes::NODE_OUTPUT) {
                memory |= MemorySemantics::UNIFORM_MEMORY;
            }
            memory.set(MemorySemantics::OUTPUT_MEMORY, is_on_output_records(barrier));
        }
        // Without the Vulkan memory model, a hull shader's control barrier covers its outputs by itself.
        if op == family::Barrier::PatchBarrier && self.writer.options.vulkan_memory_model {
            memory = MemorySemantics::OUTPUT_MEMORY;
        }
        self.write_barrier(memory, barrier.semantics)
    }

    /// What `GroupMemoryBarrierWithGroupSync` does.
    pub(super) fn group_barrier(&mut self) {
        self.write_barrier(GROUP_MEMORY, BarrierSemantics::GROUP_SCOPE | BarrierSemantics::GROUP_SYNC);
    }

    fn write_barrier(&mut self, mut memory: MemorySemantics, flags: BarrierSemantics) -> Id {
        let has_groups = self.stage.has_group() || self.stage == Stage::Hull;
        let scope = if memory.is_empty() {
            self.u32(Scope::Invocation as u32)
        } else if has_groups && !flags.contains(BarrierSemantics::DEVICE_SCOPE) {
            self.u32(Scope::Workgroup as u32)
        } else {
            self.device_scope()
        };
        if !memory.is_empty() {
            memory |= MemorySemantics::ACQUIRE_RELEASE;
            let model_flags = MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            memory.set(model_flags, self.writer.options.vulkan_memory_model);
        }
        let semantics = self.u32(memory.bits());
        if flags.contains(BarrierSemantics::GROUP_SYNC) {
            let group = self.u32(Scope::Workgroup as u32);
            return self.effect(Spv::ControlBarrier, &[group, scope, semantics]);
        }
        if memory.is_empty() { 0 } else { self.effect(Spv::MemoryBarrier, &[scope, semantics]) }
    }
}
