//! The ops of work-graph nodes. A handle to records is a pointer to their array, and an output has no value at all.

use super::Body;
use crate::binary::Id;
use hlslc_ir::{Inst, Op, ResourceKind, Type, Value, family};
use spirv::{BuiltIn, Op as Spv, Scope, StorageClass};

impl Body<'_, '_> {
    pub(super) fn node(&mut self, op: family::Node, inst: &Inst, operands: &[Value]) -> Id {
        use family::Node::*;
        match op {
            NodeInput => self.variables.ports.input,
            NodeOutput | NodeOutputAt => 0,
            NodeOutputIsValid => {
                // The extension asks for the port's type, but the validator and DXC have a variable of it.
                let [port, index] = self.output(operands[0]);
                let ty = self.writer.binary.pointer_type(StorageClass::Function, port);
                let variable = self.writer.binary.id();
                self.code.variables.result(Spv::Variable, ty, variable, &[StorageClass::Function as u32]);
                self.emit(Spv::IsNodePayloadValidAMDX, inst.ty, &[variable, index])
            }
            AllocateRecords => {
                let is_per_thread = matches!(
                    self.module.types[inst.ty],
                    Type::Resource(records) if records.kind == ResourceKind::ThreadNodeOutputRecords
                );
                self.allocate(operands[0], operands[1], is_per_thread)
            }
            IncrementOutputCount => {
                let records =
                    self.allocate(operands[0], operands[1], self.module.constants.bits(operands[2]) != Some(0));
                self.effect(Spv::EnqueueNodePayloadsAMDX, &[records])
            }
            OutputComplete => {
                let records = self.value(operands[0]);
                self.effect(Spv::EnqueueNodePayloadsAMDX, &[records])
            }
            RecordCount | FinishedSharing => {
                let records = self.value(operands[0]);
                let instruction =
                    if op == RecordCount { Spv::NodePayloadArrayLengthAMDX } else { Spv::FinishWritingNodePayloadAMDX };
                self.emit(instruction, inst.ty, &[records])
            }
            RemainingRecursionLevels => self.built_in(BuiltIn::RemainingRecursionLevelsAMDX, inst.ty),
        }
    }

    /// The type of an output's port, and the index of its node.
    fn output(&mut self, output: Value) -> [Id; 2] {
        let (port, index) = match self.function.operands_if(Op::NodeOutputAt, output) {
            Some(&[array, index]) => (array, self.value(index)),
            _ => (output, self.u32(0)),
        };
        let port = self.function.definition(port).filter(|inst| inst.op == Op::NodeOutput);
        match port.and_then(|port| self.variables.ports.outputs.get(port.immediate as usize)) {
            Some(&ty) => [ty, index],
            None => [self.writer.fail("an output must be traceable to one parameter of the node"), index],
        }
    }

    fn allocate(&mut self, output: Value, count: Value, is_per_thread: bool) -> Id {
        let [port, index] = self.output(output);
        let ty = self.writer.binary.pointer_type(StorageClass::NodePayloadAMDX, port);
        let scope = if is_per_thread { Scope::Invocation } else { Scope::Workgroup };
        let operands = [self.u32(scope as u32), self.value(count), index];
        self.emit_as(Spv::AllocateNodePayloadsAMDX, ty, &operands)
    }
}
