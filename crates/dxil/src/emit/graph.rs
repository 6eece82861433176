//! The ops of work-graph nodes.

use super::code::{Code, Scalars, arguments};
use super::values::Instruction;
use crate::node::record_of;
use crate::ops::DxOp;
use crate::shader::{NodeRecord, NodeState};
use hlslc_bitcode::{TypeId, Value};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Op, ResourceKind, Type};

pub const NODE_RECORD_SPACE: u32 = 6;

/// Says what a handle to records, or to an output, is a handle to.
fn annotate(code: &mut Code, op: DxOp, handle: Value, record: &NodeRecord) -> Value {
    let name = if op == DxOp::AnnotateNodeHandle { "dx.types.NodeInfo" } else { "dx.types.NodeRecordInfo" };
    let ty = code.llvm.types.named_struct(name, &[TypeId::I32; 2]);
    let words = [record.flags, record.size].map(|word| code.llvm.i32(word));
    let about = code.llvm.aggregate(ty, &words);
    code.op(op, arguments![handle, about])
}

pub fn emit(code: &mut Code, inst: &Instruction, node: &NodeState, layouts: &mut Layouts, out: &mut Scalars) {
    use DxOp::*;
    let types = &inst.module.types;
    let result = match (inst.op, types[inst.ty], &node.input) {
        (Op::NodeInput, _, Some(input)) => {
            let handle = code.op(CreateNodeInputRecordHandle, arguments![0u32]);
            annotate(code, AnnotateNodeRecordHandle, handle, input)
        }
        (Op::NodeOutput, ..) => {
            let handle = code.op(CreateNodeOutputHandle, arguments![inst.immediate]);
            annotate(code, AnnotateNodeHandle, handle, &node.outputs[inst.immediate as usize])
        }
        (Op::NodeOutputAt, ..) => {
            let handle = code.op(IndexNodeHandle, arguments![inst.value(0), inst.value(1)]);
            annotate(code, AnnotateNodeHandle, handle, &record_of(types, layouts, inst.resource(0)))
        }
        (Op::AllocateRecords, Type::Resource(records), _) => {
            let is_per_thread = records.kind == ResourceKind::ThreadNodeOutputRecords;
            let handle = code.op(AllocateNodeOutputRecords, arguments![inst.value(0), inst.value(1), is_per_thread]);
            annotate(code, AnnotateNodeRecordHandle, handle, &record_of(types, layouts, records))
        }
        (Op::IncrementOutputCount, ..) => {
            code.op(IncrementOutputCount, arguments![inst.value(0), inst.value(1), inst.value(2)])
        }
        (Op::NodeOutputIsValid, ..) => code.op(NodeOutputIsValid, arguments![inst.value(0)]),
        (Op::OutputComplete, ..) => {
            code.complete(inst.value(0));
            code.op(OutputComplete, arguments![inst.value(0)])
        }
        (Op::RecordCount, ..) => code.op(GetInputRecordCount, arguments![inst.value(0)]),
        (Op::FinishedSharing, ..) => code.op(FinishedCrossGroupSharing, arguments![inst.value(0)]),
        (Op::RemainingRecursionLevels, ..) => code.op(GetRemainingRecursionLevels, &[]),
        (other, ..) => unreachable!("{other:?} is not an op of this node"),
    };
    out.extend((inst.result_count() > 0).then_some(result));
}
