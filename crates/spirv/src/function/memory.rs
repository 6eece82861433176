//! Loads, stores, atomics and barriers.

use super::Body;
use super::arithmetic::by_kind;
use super::pointer::Place;
use crate::binary::{Id, Words};
use crate::form::Form;
use crate::variables::Aspect;
use hlslc_ir::{Inst, InstId, Op, Scalar, Type, TypeId, Value, family};
use spirv::{Capability, MemoryAccess, Op as Spv, Scope, StorageClass};

impl Body<'_, '_> {
    pub(super) fn memory(&mut self, op: family::Memory, id: InstId, inst: &Inst, operands: &[Value]) -> Id {
        use family::Memory::*;
        match op {
            Variable => {
                let ty = self.local_type(inst.ty);
                let id = self.writer.binary.id();
                self.code.variables.result(Spv::Variable, ty, id, &[StorageClass::Function as u32]);
                self.writer.relax(id, self.module.types.pointee(inst.ty).expect("a variable is a pointer"));
                id
            }
            Load if matches!(self.module.types[inst.ty], Type::Resource(_)) => self.load_descriptor(id.into()),
            Load => {
                let (pointer, place) = self.pointer(operands[0]);
                let loaded = self.load(pointer, &place);
                if place.form.ty != inst.ty {
                    // Two declarations of one built-in differ in their sign.
                    return self.emit(Spv::Bitcast, inst.ty, &[loaded]);
                }
                if place.form.rules.is_none() || self.writer.form(place.form) == self.writer.ty(inst.ty) {
                    return loaded;
                }
                if self.module.types.scalar_of(inst.ty) == Some(Scalar::Bool) {
                    return self.change_form(loaded, place.form, Form::plain(inst.ty));
                }
                self.loaded.insert(id, (loaded, place.form));
                0
            }
            Store => {
                let (pointer, place) = self.pointer(operands[0]);
                let value = match self.type_of(operands[1]) == place.form.ty {
                    true => self.value_in(operands[1], place.form),
                    false => self.bitcast(place.form.ty, operands[1]),
                };
                let mut words = Words::from_slice(&[pointer, value]);
                self.memory_operands(&mut words, &place, MemoryAccess::MAKE_POINTER_AVAILABLE);
                self.effect(Spv::Store, &words)
            }
            TexelAt => self.texel_pointer(inst.ty, operands[0], operands[1], operands[2]),
            Access | BufferContents | AddressAt => {
                let place = self.place(id.into(), None);
                let pointee = self.writer.form(place.form);
                self.access_chain(&place, pointee)
            }
            BufferAt => self.writer.fail("Vulkan has no pointer into a byte-address buffer"),
            Combine | Interleave | LoadWithStatus => super::replaced_earlier(inst.op),
        }
    }

    pub(super) fn load(&mut self, pointer: Id, place: &Place) -> Id {
        if place.class == StorageClass::Generic {
            // A specialization constant is its own value.
            return pointer;
        }
        let mut words = Words::from_slice(&[pointer]);
        self.memory_operands(&mut words, place, MemoryAccess::MAKE_POINTER_VISIBLE);
        let ty = self.writer.form(place.form);
        let id = self.emit_as(Spv::Load, ty, &words);
        self.writer.relax(id, place.form.ty);
        id
    }

    /// `publishes` is how an access to coherent memory meets other invocations under the Vulkan memory model.
    fn memory_operands(&mut self, words: &mut Words, place: &Place, publishes: MemoryAccess) {
        let mut access = if place.alignment.is_some() { MemoryAccess::ALIGNED } else { MemoryAccess::NONE };
        let mut scope = None;
        if self.writer.options.vulkan_memory_model {
            use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
            access.set(
                MemoryAccess::NON_PRIVATE_POINTER,
                matches!(place.class, Workgroup | Uniform | StorageBuffer | PhysicalStorageBuffer),
            );
            access.set(publishes, place.is_coherent);
            scope = place.is_coherent.then(|| self.device_scope());
        }
        if !access.is_empty() {
            words.extend([access.bits()].into_iter().chain(place.alignment).chain(scope));
        }
    }

    /// Under the Vulkan memory model, the device scope is a feature of its own.
    pub(super) fn device_scope(&mut self) -> Id {
        self.u32(if self.writer.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device } as u32)
    }

    pub(super) fn atomic(&mut self, op: family::Atomic, inst: &Inst, operands: &[Value]) -> Id {
        use family::Atomic::*;
        let (pointer, place) = self.pointer(operands[0]);
        let scope = match place.class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => self.u32(Scope::Workgroup as u32),
            _ => self.device_scope(),
        };
        let scalar = self.scalar(inst.ty);
        let op = match op {
            AtomicAdd => by_kind(scalar, [Spv::AtomicFAddEXT, Spv::AtomicIAdd, Spv::AtomicIAdd]),
            AtomicMin => by_kind(scalar, [Spv::AtomicFMinEXT, Spv::AtomicSMin, Spv::AtomicUMin]),
            AtomicMax => by_kind(scalar, [Spv::AtomicFMaxEXT, Spv::AtomicSMax, Spv::AtomicUMax]),
            AtomicExchange => Spv::AtomicExchange,
            _ if scalar.is_float() => {
                return self.writer.fail("Vulkan has this atomic on floats only in a byte-address buffer");
            }
            AtomicAnd => Spv::AtomicAnd,
            AtomicOr => Spv::AtomicOr,
            AtomicXor => Spv::AtomicXor,
            AtomicCompareExchange => Spv::AtomicCompareExchange,
        };
        match (op, scalar.bits()) {
            (Spv::AtomicFAddEXT, 64) => self.writer.require(Capability::AtomicFloat64AddEXT),
            (Spv::AtomicFAddEXT, _) => self.writer.require(Capability::AtomicFloat32AddEXT),
            (Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT, 64) => self.writer.require(Capability::AtomicFloat64MinMaxEXT),
            (Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT, _) => self.writer.require(Capability::AtomicFloat32MinMaxEXT),
            (_, 64) if scalar.is_integer() => self.writer.require(Capability::Int64Atomics),
            _ => {}
        }
        // The op, and not the memory's type, says whether a minimum or maximum is signed.
        let stored = place.form.ty;
        let relaxed = self.u32(0);
        let mut words = Words::from_slice(&[pointer, scope, relaxed]);
        words.extend((op == Spv::AtomicCompareExchange).then_some(relaxed));
        words.extend(operands[1..].iter().rev().map(|&operand| self.bitcast(stored, operand)).collect::<Words>());
        let old = self.emit(op, stored, &words);
        if self.writer.ty(stored) == self.writer.ty(inst.ty) { old } else { self.emit(Spv::Bitcast, inst.ty, &[old]) }
    }

    /// Adds 1 or -1 to a structured buffer's counter.
    pub(super) fn count(&mut self, inst: &Inst, buffer: Value) -> Id {
        let Some(descriptor) = self.descriptor(buffer, Aspect::Counter) else { return self.writer.binary.id() };
        let mut place = self.place_of(&descriptor, Form::plain(TypeId::I32));
        place.chain.push(self.u32(0));
        let int = self.writer.ty(TypeId::I32);
        let step = self.writer.splat(TypeId::I32, if inst.op == Op::IncrementCounter { 1 } else { u32::MAX.into() });
        let operands = [self.access_chain(&place, int), self.device_scope(), self.u32(0), step];
        let old = self.emit(Spv::AtomicIAdd, TypeId::I32, &operands);
        match inst.op {
            Op::IncrementCounter => self.emit(Spv::Bitcast, inst.ty, &[old]),
            _ => self.emit(Spv::IAdd, inst.ty, &[old, step]),
        }
    }
}
