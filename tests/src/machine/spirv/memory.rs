//! Variables, pointers, and the accesses through them.

use spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

use super::types::{Id, Layout, Type};
use super::{Translator, Value};
use crate::machine::WAVE_SIZE;
use crate::machine::arithmetic::Operation::{self, *};
use crate::machine::memory::{CELL, Root};
use crate::machine::program::Register;
use crate::machine::value::{BOOL, INT};

impl Translator {
    pub(super) fn memory_instruction(&mut self, op: Op, operands: &[u32]) -> Option<()> {
        match (op, operands) {
            (Op::Variable, &[ty, id, _class, ref initializer @ ..]) => {
                let pointer = self.variable(ty, id)?;
                self.define(ty, id, vec![pointer]);
                self.give_layout(id);
                if let &[initializer] = initializer {
                    self.store(id, initializer)?;
                }
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[ty, id, base, ref indices @ ..]) => {
                self.values[id as usize] = Value { ty, ..self.access_chain(base, indices)? };
            }
            (Op::ConvertUToPtr | Op::Bitcast, &[ty, id, address])
                if matches!(self.types.get(ty), Type::Pointer(..)) =>
            {
                let pointer = self.builder.root(Root::Device, &[self.scalar(address)]);
                self.define(ty, id, vec![pointer]);
                self.give_layout(id);
            }
            (Op::CopyObject | Op::CopyLogical, &[ty, id, value]) => {
                self.values[id as usize] = Value { ty, ..self.value(value).clone() };
            }
            (Op::Load, &[ty, id, pointer, ..]) => self.values[id as usize] = self.load(ty, pointer)?,
            (Op::Store, &[pointer, value, ..]) => self.store(pointer, value)?,
            (Op::ArrayLength, &[ty, id, pointer, _member]) => {
                let length = self.opaque(op, &[pointer], ty);
                self.define(ty, id, length);
            }
            (Op::AtomicCompareExchange, &[ty, id, pointer, _, _, _, value, expected]) => {
                self.atomic([ty, id, pointer, value], None, Some(self.scalar(expected)));
            }
            (Op::AtomicExchange, &[ty, id, pointer, _, _, value]) => self.atomic([ty, id, pointer, value], None, None),
            (_, &[ty, id, pointer, _, _, value]) => {
                self.atomic([ty, id, pointer, value], Some(atomic_operation(op)?), None);
            }
            _ => return None,
        }
        Some(())
    }

    fn atomic(&mut self, [ty, id, pointer, value]: [Id; 4], operation: Option<Operation>, expected: Option<Register>) {
        let pointer = self.checked(pointer)[0];
        let old = self.builder.atomic(pointer, operation, self.component_type(value), self.scalar(value), expected);
        self.define(ty, id, vec![old]);
    }

    fn pointer_type(&self, pointer: Id) -> Option<(StorageClass, Id)> {
        if let Type::Pointer(class, pointee) = *self.types.get(self.value(pointer).ty) {
            Some((class, pointee))
        } else {
            None
        }
    }

    pub(super) fn give_layout(&mut self, pointer: Id) {
        if let Some((class, _)) = self.pointer_type(pointer) {
            self.values[pointer as usize].layout = Layout::of(class);
        }
    }

    fn variable(&mut self, ty: Id, id: Id) -> Option<Register> {
        let Type::Pointer(class, pointee) = *self.types.get(ty) else { return None };
        let cells = self.types.size(pointee);
        let shares_outputs = matches!(self.stage, ExecutionModel::TessellationControl | ExecutionModel::MeshEXT);
        let name = self.stage_variable_name(id);
        Some(match class {
            StorageClass::Function | StorageClass::Private => self.builder.private_variable(cells),
            StorageClass::Workgroup => self.builder.groupshared_variable(cells),
            StorageClass::PushConstant => self.builder.root(Root::PushConstants, &[]),
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
                self.descriptor(id, Register::ZERO)?
            }
            StorageClass::Input => match self.thread_identity(id) {
                Some(values) => {
                    let variable = self.builder.private_variable(cells);
                    for (value, at) in values.into_iter().zip(0..cells) {
                        self.builder.store(variable, at * CELL, value, INT);
                    }
                    variable
                }
                None => self.builder.stage_input(name, self.types.scalars(pointee)[0]),
            },
            StorageClass::Output if !shares_outputs => {
                self.outputs.push((id, name));
                self.builder.private_variable(cells)
            }
            StorageClass::Output | StorageClass::TaskPayloadWorkgroupEXT => {
                self.builder.root(Root::SharedOutput, &[name])
            }
            _ => return None,
        })
    }

    /// The location, plus 100 times the component, 1,000 times the index, and 10,000 times one more than the built-in.
    fn stage_variable_name(&mut self, variable: Id) -> Register {
        let number = |decoration| self.types.decoration(variable, decoration);
        let built_in = number(Decoration::BuiltIn).map_or(0, |built_in| built_in + 1);
        let [location, component, index] =
            [Decoration::Location, Decoration::Component, Decoration::Index].map(|it| number(it).unwrap_or(0));
        self.builder.constant(location + 100 * component + 1000 * index + 10_000 * built_in)
    }

    fn built_in(&self, variable: Id) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.types.decoration(variable, Decoration::BuiltIn)?)
    }

    /// The value of a built-in that says which thread this is.
    fn thread_identity(&mut self, variable: Id) -> Option<Vec<Register>> {
        let built_in = self.built_in(variable)?;
        let builder = &mut self.builder;
        Some(match built_in {
            BuiltIn::LocalInvocationIndex | BuiltIn::InvocationId => vec![Register::THREAD],
            BuiltIn::LocalInvocationId => (0..3).map(|axis| builder.thread_in_group(axis)).collect(),
            BuiltIn::GlobalInvocationId => (0..3).map(|axis| builder.thread_in_dispatch(axis)).collect(),
            BuiltIn::WorkgroupId => (0..3).map(|axis| builder.group(axis)).collect(),
            BuiltIn::SubgroupLocalInvocationId => vec![builder.lane()],
            BuiltIn::SubgroupSize => vec![builder.constant(WAVE_SIZE as u64)],
            _ => return None,
        })
    }

    fn descriptor(&mut self, variable: Id, index: Register) -> Option<Register> {
        let set = self.builder.constant(self.types.decoration(variable, Decoration::DescriptorSet)?);
        let binding = self.builder.constant(self.types.decoration(variable, Decoration::Binding)?);
        Some(self.builder.root(Root::Descriptor, &[set, binding, index]))
    }

    pub(super) fn write_outputs(&mut self) {
        for (variable, name) in self.outputs.clone() {
            let output = self.builder.stage_output(name);
            let scalars = self.pointer_type(variable).map(|(_, pointee)| self.types.scalars(pointee));
            for (ty, at) in scalars.into_iter().flatten().zip(0..) {
                let value = self.builder.load(self.scalar(variable), at * CELL, ty);
                self.builder.store(output, at * CELL, value, ty);
            }
        }
    }

    fn access_chain(&mut self, base: Id, mut indices: &[Id]) -> Option<Value> {
        let (_, mut ty) = self.pointer_type(base)?;
        let mut value = self.value(base).clone();
        let mut pointer = value.registers[0];
        if let Type::Array(element, _) = *self.types.get(ty)
            && self.types.decoration(base, Decoration::Binding).is_some()
        {
            let index = self.scalar(*indices.split_off_first()?);
            pointer = self.descriptor(base, index)?;
            value.descriptor_indices.extend(self.builder.constant_value(index).is_none().then_some(index));
            ty = element;
        }
        for &index in indices {
            if let Some((element, stride, length)) = self.types.elements(ty, value.layout) {
                pointer = self.builder.element(pointer, self.scalar(index), stride, length.map(u64::from));
                ty = element;
            } else {
                let offset;
                (ty, offset, value.layout) = self.types.part_in_memory(ty, self.number(index)?, value.layout)?;
                pointer = self.builder.offset(pointer, offset);
            }
        }
        Some(Value { registers: vec![pointer], ..value })
    }

    /// The registers of a resource or a pointer that is being used. They are undefined if it comes from descriptors
    /// that differ between lanes, and is not itself marked as non-uniform.
    pub(super) fn checked(&mut self, id: Id) -> Vec<Register> {
        let Value { mut registers, descriptor_indices, .. } = self.value(id).clone();
        if self.types.decoration(id, Decoration::NonUniform).is_none() {
            for index in descriptor_indices {
                registers[0] = self.builder.require_uniform(registers[0], index);
            }
        }
        registers
    }

    fn load(&mut self, ty: Id, pointer: Id) -> Option<Value> {
        let source = self.value(pointer).clone();
        let scalars = self.types.scalars(ty);
        if self.pointer_type(pointer)?.0 == StorageClass::UniformConstant {
            let is_array = matches!(self.types.get(ty), Type::Array(..));
            return (!is_array).then(|| Value { ty, registers: source.registers.repeat(scalars.len()), ..source });
        }
        if self.built_in(pointer) == Some(BuiltIn::HelperInvocation) && scalars == [BOOL] {
            return Some(Value { ty, registers: self.builder.copy(&[Register::IS_HELPER]), ..Value::default() });
        }
        let address = self.checked(pointer)[0];
        let offsets = self.types.offsets(ty, source.layout)?;
        let registers = offsets.into_iter().zip(scalars).map(|(offset, ty)| self.builder.load(address, offset, ty));
        Some(Value { ty, registers: registers.collect(), ..Value::default() })
    }

    fn store(&mut self, pointer: Id, value: Id) -> Option<()> {
        let (_, ty) = self.pointer_type(pointer)?;
        let address = self.checked(pointer)[0];
        let offsets = self.types.offsets(ty, self.value(pointer).layout)?;
        for ((offset, ty), register) in offsets.into_iter().zip(self.types.scalars(ty)).zip(self.registers(value)) {
            self.builder.store(address, offset, register, ty);
        }
        Some(())
    }
}

fn atomic_operation(op: Op) -> Option<Operation> {
    Some(match op {
        Op::AtomicIAdd | Op::AtomicFAddEXT => Add,
        Op::AtomicISub => Subtract,
        Op::AtomicSMin => SignedMin,
        Op::AtomicUMin => Min,
        Op::AtomicSMax => SignedMax,
        Op::AtomicUMax => Max,
        Op::AtomicAnd => And,
        Op::AtomicOr => Or,
        Op::AtomicXor => Xor,
        _ => return None,
    })
}
