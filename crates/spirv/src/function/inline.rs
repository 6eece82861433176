//! Instructions and execution modes that the source spells out.

use super::Body;
use crate::binary::{Id, Words};
use crate::form::Form;
use crate::inline::{Argument, Arguments, typing};
use crate::variables::Aspect;
use hlslc_ir::{Constant, Inst, Op, Shape, Type, TypeId, Value};
use spirv::Op as Spv;

/// The operands of an inline instruction before its arguments: the set and two masks.
const HEAD: usize = 3;

/// Whether an instruction belongs to the module's structure, which is the compiler's to write.
fn is_structural(op: Spv) -> bool {
    use Spv::*;
    op.is_type()
        || op.is_constant()
        || op.is_debug()
        || matches!(op, Capability | Extension | ExtInstImport | ExtInst | MemoryModel | EntryPoint | Variable)
        || matches!(op, ExecutionMode | ExecutionModeId | Function | FunctionParameter | FunctionEnd | FunctionCall)
        || matches!(op, Label | Phi | LoopMerge | SelectionMerge | Branch | BranchConditional | Switch)
        || matches!(op, Return | ReturnValue | DecorationGroup | GroupDecorate | GroupMemberDecorate)
}

impl Body<'_, '_> {
    pub(super) fn inline_instruction(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let values = &operands[HEAD..];
        if let Some(&Constant::Text(set)) = self.module.constants.get(operands[0]) {
            let set = self.writer.names.name(set);
            let arguments = self.inline_arguments(operands);
            self.writer.check_extended(set, inst.immediate, &arguments);
            let words: Words = arguments.iter().flat_map(Argument::words).copied().collect();
            return self.extended(set, inst.immediate, inst.ty, &words);
        }
        let op = Spv::from_u32(inst.immediate);
        let arguments = match (op, values) {
            (Some(op), _) if is_structural(op) => {
                return self.writer.fail(format!("Op{op:?} cannot be written as an inline instruction"));
            }
            // HLSL cannot pass a type, so a value stands for its own.
            (Some(Spv::CooperativeMatrixLengthKHR), &[matrix]) => {
                Arguments::from_iter([Argument::Id(self.writer.ty(self.type_of(matrix)))])
            }
            _ => self.inline_arguments(operands),
        };
        if let Some(op) = op.filter(|op| op.is_annotation()) {
            self.writer.annotate_inline(op, &arguments);
            return 0;
        }
        let errors = self.writer.binary.features.errors.len();
        let mut words = self.writer.checked(inst.immediate, if inst.ty == TypeId::VOID { 0 } else { 2 }, &arguments);
        if let Some(op) = op
            && !self.writer.options.trusts_inline
            && self.writer.binary.features.errors.len() == errors
        {
            let types: Vec<_> = values.iter().map(|&value| self.type_of(value)).collect();
            if let Err(message) = typing::check(&self.module.types, op, inst.ty, &types) {
                self.writer.fail(message);
            }
        }

        // An aggregate has one type in memory with a layout and another as a value.
        let mut result = self.inline_form(inst.ty);
        match (op, values.first().and_then(|&pointer| self.form_behind(pointer))) {
            (Some(Spv::Load), Some(form)) if form.ty == inst.ty => result = form,
            (Some(Spv::Store), Some(form)) if values.get(1).is_some_and(|&value| self.type_of(value) == form.ty) => {
                words[1] = self.value_in(values[1], form);
            }
            (Some(op), _) if rspirv::grammar::reflect::is_block_terminator(op) || op == Spv::EmitMeshTasksEXT => {
                return self.end_invocation(op, &words);
            }
            _ => {}
        }
        if inst.ty == TypeId::VOID {
            self.code.section.write_numbered(inst.immediate, &[&words]);
            return 0;
        }
        let [ty, id] = [self.writer.form(result), self.writer.binary.id()];
        self.code.section.write_numbered(inst.immediate, &[&[ty, id], &words]);
        self.change_form(id, result, Form::plain(inst.ty))
    }

    /// The form in which an inline instruction takes and gives values of `ty`. To it a device address is a pointer.
    fn inline_form(&self, ty: TypeId) -> Form {
        let is_address = self.module.types.address_target(ty).is_some();
        Form { rules: is_address.then(|| self.writer.options.layout.storage_buffers()), ..Form::plain(ty) }
    }

    /// The form of what `value` points to, if it is a pointer of any kind.
    fn form_behind(&mut self, value: Value) -> Option<Form> {
        let types = &self.module.types;
        let ty = self.type_of(value);
        if types.pointee(ty).is_some() {
            return Some(self.pointer(value).1.form);
        }
        let inline = types.spirv(ty)?;
        match inline.target {
            Some(target) => Some(crate::address::form_at_address(target, self.writer.options)),
            None => self.writer.pointee_form(inline),
        }
    }

    fn inline_arguments(&mut self, operands: &[Value]) -> Arguments {
        let [literals, variables] = [1, 2].map(|at| self.module.constants.bits(operands[at]).unwrap_or(0));
        let mut arguments = Arguments::new();
        for (position, &value) in operands[HEAD..].iter().enumerate() {
            let ty = self.type_of(value);
            arguments.push(match self.module.types[ty] {
                _ if literals >> position & 1 == 1 => self.writer.known_literal(value),
                Type::Pointer(_) => Argument::Id(self.pointer(value).0),
                Type::Resource(resource) if variables >> position & 1 == 1 || is_block(resource.kind.shape()) => {
                    let descriptor = self.descriptor(value, Aspect::Whole);
                    Argument::Id(descriptor.map_or(0, |descriptor| self.descriptor_pointer(&descriptor)))
                }
                _ if self.module.types.address_target(ty).is_some() => {
                    Argument::Id(self.value_in(value, self.inline_form(ty)))
                }
                _ => Argument::Id(self.value(value)),
            });
        }
        arguments
    }

    pub(super) fn inline_mode(&mut self, op: Op, operands: &[Value]) -> Id {
        // The entry point's own id is added later.
        let mut arguments = Arguments::from_iter([Argument::Id(1), self.writer.known_literal(operands[0])]);
        for operand in operands[1..].iter().filter_map(|operand| operand.present()) {
            arguments.push(match op {
                Op::SpirvMode => self.writer.known_literal(operand),
                _ => Argument::Id(self.value(operand)),
            });
        }
        let op = if op == Op::SpirvMode { Spv::ExecutionMode } else { Spv::ExecutionModeId };
        let words = self.writer.checked(op as u32, 0, &arguments);
        self.needs.modes.push((op, words[1..].into()));
        0
    }
}

/// Whether a resource is a block, which has no value but its address.
fn is_block(shape: Shape) -> bool {
    matches!(shape, Shape::ConstantBuffer | Shape::TextureBuffer | Shape::StructuredBuffer | Shape::ByteAddressBuffer)
}
