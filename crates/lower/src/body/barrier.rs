//! `Barrier`, and the rules for its flags.

use crate::context::{Context, Root};
use crate::error::Error;
use crate::value::Emitter;
use hlslc_ir::{Op, ResourceKind, ShaderModel, Stage, Type, TypeId, Value};

const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const NODE_INPUT_MEMORY: u64 = 4;
const NODE_OUTPUT_MEMORY: u64 = 8;
const ALL_MEMORY: u64 = 15;

const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;
const REORDER_SCOPE: u64 = 8;

/// What a barrier orders.
#[derive(Clone, Copy)]
enum Ordered {
    Memory(u64),
    Resource(ResourceKind),
}

/// `memory` is flags or a resource.
pub fn emit(context: &mut Context, emit: &mut Emitter, memory: Value, semantics: Value) -> Value {
    let (op, ordered) = match emit.shape(memory) {
        Type::Resource(resource) => (Op::ResourceBarrier, Some(Ordered::Resource(resource.kind))),
        _ => (Op::MemoryTypeBarrier, emit.bits(memory).map(Ordered::Memory)),
    };
    if let Some((ordered, semantics)) = ordered.zip(emit.bits(semantics))
        && let Some(error) = check(&context.root, context.options.profile.model, ordered, semantics)
    {
        context.fail(emit.span, error);
    }
    emit.emit(op, TypeId::VOID, &[memory, semantics])
}

/// The first rule that a barrier breaks.
fn check(root: &Root, model: ShaderModel, ordered: Ordered, semantics: u64) -> Option<Error> {
    use ResourceKind::*;
    let is_node = root.stage.is_none_or(|stage| stage == Stage::Node);
    // `ALL_MEMORY` means whatever the stage has.
    let (memory, reaches_group, reaches_device) = match ordered {
        Ordered::Memory(ALL_MEMORY) => (0, true, true),
        Ordered::Memory(memory) => (memory, memory != 0, memory & (UAV_MEMORY | NODE_INPUT_MEMORY) != 0),
        Ordered::Resource(ThreadNodeInputRecord | RWThreadNodeInputRecord | ThreadNodeOutputRecords) => {
            (0, false, false)
        }
        Ordered::Resource(GroupNodeInputRecords | RWGroupNodeInputRecords | GroupNodeOutputRecords) => (0, true, false),
        Ordered::Resource(_) => (0, true, true),
    };
    let known = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE | if model.minor >= 9 { REORDER_SCOPE } else { 0 };
    let needs_group = memory & GROUP_SHARED_MEMORY != 0 || semantics & (GROUP_SYNC | GROUP_SCOPE) != 0;
    let rules = [
        (memory & !ALL_MEMORY != 0, "has memory flags that do not exist"),
        (semantics & !known != 0, "has semantic flags that this shader model lacks"),
        (memory & (NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY) != 0 && !is_node, "orders node memory outside a node"),
        (needs_group && !root.has_group, "needs a thread group, which this shader does not have"),
        (semantics & GROUP_SCOPE != 0 && !reaches_group, "has GROUP_SCOPE, but no memory that a group shares"),
        (semantics & DEVICE_SCOPE != 0 && !reaches_device, "has DEVICE_SCOPE, but no memory that groups share"),
    ];
    rules.into_iter().find(|&(is_broken, _)| is_broken).map(|(_, rule)| Error::Rule("this barrier", rule))
}
