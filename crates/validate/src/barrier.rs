//! The rules for the flags of `Barrier`.

use crate::{Checked, Site, forbid};
use hlslc_ir::{Barrier, BarrierSemantics, MemoryTypes, NodeLaunch, Op, ResourceKind, Stage};
use hlslc_source::Code;

pub fn check(site: &Site) -> Checked {
    if !matches!(site.function.insts[site.id].op, Op::MemoryTypeBarrier | Op::ResourceBarrier) {
        return Ok(());
    }
    let Some(barrier) = Barrier::of(site.module, site.function, site.id) else {
        return forbid(Code::NotConstant, "a barrier takes a resource or constant flags, and then constant flags");
    };
    let mut known = BarrierSemantics::all();
    known.set(BarrierSemantics::REORDER_SCOPE, site.model.minor >= 9);
    let is_node = site.stage().is_none_or(|stage| stage == Stage::Node);
    let has_group = site.entry.is_none_or(|entry| {
        entry.stage.has_group() && entry.node.as_ref().is_none_or(|node| node.launch != NodeLaunch::Thread)
    });
    let exceeds = |scope| barrier.semantics.contains(scope) && !scopes_of(barrier).contains(scope);
    let rule = if !MemoryTypes::all().contains(barrier.memory) {
        "has memory flags that do not exist"
    } else if !known.contains(barrier.semantics) {
        "has semantic flags that this shader model lacks"
    } else if barrier.needs_node() && !is_node {
        "orders node memory outside a node"
    } else if barrier.needs_group() && !has_group {
        "needs a thread group, which this shader does not have"
    } else if exceeds(BarrierSemantics::GROUP_SCOPE) {
        "has GROUP_SCOPE, but no memory that a group shares"
    } else if exceeds(BarrierSemantics::DEVICE_SCOPE) {
        "has DEVICE_SCOPE, but no memory that groups share"
    } else {
        return Ok(());
    };
    forbid(Code::Call, format!("this barrier {rule}"))
}

/// The scopes within which the barrier's memory is shared.
fn scopes_of(barrier: Barrier) -> BarrierSemantics {
    use ResourceKind::*;
    let group = BarrierSemantics::GROUP_SCOPE;
    let device = group | BarrierSemantics::DEVICE_SCOPE;
    match barrier.resource {
        Some(ThreadNodeInputRecord | RWThreadNodeInputRecord | ThreadNodeOutputRecords) => BarrierSemantics::empty(),
        Some(GroupNodeInputRecords | RWGroupNodeInputRecords | GroupNodeOutputRecords) => group,
        Some(_) => device,
        None if barrier.memory.intersects(MemoryTypes::UAV | MemoryTypes::NODE_INPUT) => device,
        None if barrier.memory.is_empty() => BarrierSemantics::empty(),
        None => group,
    }
}
