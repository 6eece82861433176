//! The ops of work-graph nodes.

use super::arguments::arguments;
use super::code::{Code, Scalars};
use super::instruction::Instruction;
use crate::node::record_of;
use crate::ops::DxOp;
use crate::pointer::resource_of;
use crate::shader::{NodeRecord, NodeState};
use hlslc_bitcode::{TypeId, Value};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{ResourceKind, family};

pub const NODE_RECORD_SPACE: u32 = 6;

/// Says what a handle to records, or to an output, is a handle to.
fn annotate(code: &mut Code, op: DxOp, handle: Value, record: &NodeRecord) -> Value {
    let name = if op == DxOp::AnnotateNodeHandle { "dx.types.NodeInfo" } else { "dx.types.NodeRecordInfo" };
    let ty = code.llvm.types.named_struct(name, &[TypeId::I32; 2]);
    let words = [record.flags, record.size].map(|word| code.llvm.i32(word));
    let about = code.llvm.aggregate(ty, &words);
    code.op(op, arguments![handle, about])
}

pub fn write(
    code: &mut Code,
    op: family::Node,
    inst: &Instruction,
    node: &NodeState,
    layouts: &mut Layouts,
) -> Scalars {
    use {DxOp as Dx, family::Node::*};
    let types = &inst.module.types;
    let handle = match op {
        NodeInput => {
            let handle = code.op(Dx::CreateNodeInputRecordHandle, arguments![0u32]);
            annotate(code, Dx::AnnotateNodeRecordHandle, handle, &node.input.expect("the node has an input"))
        }
        NodeOutput => {
            let handle = code.op(Dx::CreateNodeOutputHandle, arguments![inst.immediate]);
            annotate(code, Dx::AnnotateNodeHandle, handle, &node.outputs[inst.immediate as usize])
        }
        NodeOutputAt => {
            let handle = code.op(Dx::IndexNodeHandle, arguments![inst.value(0), inst.value(1)]);
            annotate(code, Dx::AnnotateNodeHandle, handle, &record_of(types, layouts, inst.resource(0)))
        }
        AllocateRecords => {
            let records = resource_of(inst.module, inst.function, inst.id.into());
            let is_per_thread = records.kind == ResourceKind::ThreadNodeOutputRecords;
            let handle =
                code.op(Dx::AllocateNodeOutputRecords, arguments![inst.value(0), inst.value(1), is_per_thread]);
            annotate(code, Dx::AnnotateNodeRecordHandle, handle, &record_of(types, layouts, records))
        }
        IncrementOutputCount => return inst.call(code, Dx::IncrementOutputCount),
        NodeOutputIsValid => return inst.call(code, Dx::NodeOutputIsValid),
        OutputComplete => return inst.call(code, Dx::OutputComplete),
        RecordCount => return inst.call(code, Dx::GetInputRecordCount),
        FinishedSharing => return inst.call(code, Dx::FinishedCrossGroupSharing),
        RemainingRecursionLevels => return inst.call(code, Dx::GetRemainingRecursionLevels),
    };
    smallvec::smallvec![handle]
}
