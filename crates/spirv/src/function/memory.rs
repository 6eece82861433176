//! Loads, stores, atomics and barriers.

use super::Body;
use super::arithmetic::by_kind;
use super::pointer::Place;
use crate::binary::{Id, Words};
use crate::form::Form;
use crate::path::{Path, Root};
use crate::variables::Aspect;
use hlslc_ir::{Access, Inst, InstId, Op, Scalar, Stage, Storage, Type, TypeId, Value};
use spirv::{Capability, MemoryAccess, MemorySemantics, Op as Spv, Scope, StorageClass};

const GROUP_MEMORY: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

/// The bits of HLSL's `MEMORY_TYPE_FLAG` and `BARRIER_SEMANTIC_FLAG` that mean something in Vulkan.
mod flag {
    pub const UAV_MEMORY: u64 = 1;
    pub const GROUP_SHARED_MEMORY: u64 = 2;
    pub const GROUP_SYNC: u64 = 1;
    pub const GROUP_SCOPE: u64 = 2;
    pub const DEVICE_SCOPE: u64 = 4;
}

impl Body<'_, '_> {
    pub(super) fn memory(&mut self, id: InstId, inst: &Inst, operands: &[Value]) -> Id {
        match (inst.op, operands) {
            (Op::Variable, _) => {
                let (ty, id) = (self.local_type(inst.ty), self.writer.binary.id());
                self.code.variables.result(Spv::Variable, ty, id, &[StorageClass::Function as u32]);
                self.writer.relax(id, self.module.types.pointee(inst.ty).expect("a variable is a pointer"));
                id
            }
            (Op::Load, _) if matches!(self.module.types[inst.ty], Type::Resource(_)) => self.load_descriptor(id.into()),
            (Op::Load, &[pointer]) => {
                let (pointer, place) = self.pointer(pointer);
                let loaded = self.load(pointer, &place);
                if place.form.rules.is_none() || self.writer.form(place.form) == self.writer.ty(inst.ty) {
                    return loaded;
                }
                if self.module.types.scalar_of(inst.ty) == Some(Scalar::Bool) {
                    return self.change_form(loaded, place.form, Form::plain(inst.ty));
                }
                self.loaded.insert(id, (loaded, place.form));
                0
            }
            (Op::Store, &[pointer, _]) if self.is_read_only(pointer) => self.writer.fail("this cannot be written to"),
            (Op::Store, &[pointer, value]) => {
                let (pointer, place) = self.pointer(pointer);
                let mut words = Words::from_slice(&[pointer, self.value_in(value, place.form)]);
                self.memory_operands(&mut words, &place, MemoryAccess::MAKE_POINTER_AVAILABLE);
                self.effect(Spv::Store, &words)
            }
            (Op::TexelAt, &[texture, position, sample]) => self.texel_pointer(inst.ty, texture, position, sample),
            (Op::Access | Op::BufferContents | Op::AddressAt, _) => {
                let place = self.place(id.into(), None);
                let pointee = self.writer.form(place.form);
                self.access_chain(&place, pointee)
            }
            _ => self.unsupported(inst.op),
        }
    }

    /// Only a method can try to write there, since it may be called on any object.
    fn is_read_only(&self, pointer: Value) -> bool {
        match Path::of(self.module, self.function, pointer).root {
            Root::Contents(buffer) => {
                matches!(self.module.types[self.type_of(buffer)], Type::Resource(it) if it.kind.access() == Access::Read)
            }
            Root::Global(global) => {
                matches!(self.module.globals[global].storage, Storage::PushConstant | Storage::ShaderRecord)
            }
            Root::Bytes(_) | Root::Address { .. } | Root::Other => false,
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

    pub(super) fn atomic(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let (pointer, place) = self.pointer(operands[0]);
        let scope = match place.class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => self.u32(Scope::Workgroup as u32),
            StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output => {
                return self.writer.fail("an atomic needs groupshared memory or a writable resource");
            }
            _ => self.device_scope(),
        };
        let scalar = self.scalar(inst.ty);
        let op = match inst.op {
            Op::AtomicAdd => by_kind(scalar, [Spv::AtomicFAddEXT, Spv::AtomicIAdd, Spv::AtomicIAdd]),
            Op::AtomicMin => by_kind(scalar, [Spv::AtomicFMinEXT, Spv::AtomicSMin, Spv::AtomicUMin]),
            Op::AtomicMax => by_kind(scalar, [Spv::AtomicFMaxEXT, Spv::AtomicSMax, Spv::AtomicUMax]),
            Op::AtomicExchange => Spv::AtomicExchange,
            _ if scalar.is_float() => {
                return self.writer.fail("Vulkan has this atomic on floats only in a byte-address buffer");
            }
            Op::AtomicAnd => Spv::AtomicAnd,
            Op::AtomicOr => Spv::AtomicOr,
            Op::AtomicXor => Spv::AtomicXor,
            _ => Spv::AtomicCompareExchange,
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
        let (stored, relaxed) = (place.form.ty, self.u32(0));
        let mut words = Words::from_slice(&[pointer, scope, relaxed]);
        words.extend((op == Spv::AtomicCompareExchange).then_some(relaxed));
        words.extend(operands[1..].iter().rev().map(|&operand| self.bitcast(stored, operand)).collect::<Words>());
        let old = self.emit(op, stored, &words);
        if self.writer.ty(stored) == self.writer.ty(inst.ty) { old } else { self.emit(Spv::Bitcast, inst.ty, &[old]) }
    }

    /// Adds 1 or -1 to a structured buffer's counter.
    pub(super) fn count(&mut self, inst: &Inst, buffer: Value) -> Id {
        let Some(descriptor) = self.descriptor(buffer, Aspect::Counter) else { return self.writer.binary.id() };
        let mut place = descriptor.place(Form::plain(TypeId::I32));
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

    pub(super) fn barrier(&mut self, op: Op, operands: &[Value]) -> Id {
        let constant = |at: usize| self.module.constants.bits(operands[at]).unwrap_or(0);
        let (mut memory, flags) = match op {
            Op::GroupMemoryBarrier => (GROUP_MEMORY, flag::GROUP_SCOPE),
            Op::GroupMemoryBarrierWithGroupSync => (GROUP_MEMORY, flag::GROUP_SCOPE | flag::GROUP_SYNC),
            Op::DeviceMemoryBarrier => (DEVICE_MEMORY, flag::DEVICE_SCOPE),
            Op::DeviceMemoryBarrierWithGroupSync => (DEVICE_MEMORY, flag::DEVICE_SCOPE | flag::GROUP_SYNC),
            Op::AllMemoryBarrier => (DEVICE_MEMORY | GROUP_MEMORY, flag::DEVICE_SCOPE),
            Op::AllMemoryBarrierWithGroupSync => (DEVICE_MEMORY | GROUP_MEMORY, flag::DEVICE_SCOPE | flag::GROUP_SYNC),
            Op::ResourceBarrier => (DEVICE_MEMORY, constant(1)),
            Op::MemoryTypeBarrier => {
                let mut memory = MemorySemantics::empty();
                memory.set(DEVICE_MEMORY, constant(0) & flag::UAV_MEMORY != 0);
                memory.set(GROUP_MEMORY, constant(0) & flag::GROUP_SHARED_MEMORY != 0);
                (memory, constant(1))
            }
            // Without the Vulkan memory model, a hull shader's control barrier covers its outputs by itself.
            _ if self.writer.options.vulkan_memory_model => {
                (MemorySemantics::OUTPUT_MEMORY, flag::GROUP_SCOPE | flag::GROUP_SYNC)
            }
            _ => (MemorySemantics::empty(), flag::GROUP_SYNC),
        };
        let has_groups = matches!(self.stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Hull);
        let scope = match memory.is_empty() {
            true => self.u32(Scope::Invocation as u32),
            false if flags & flag::DEVICE_SCOPE == 0 && has_groups => self.u32(Scope::Workgroup as u32),
            false => self.device_scope(),
        };
        if !memory.is_empty() {
            memory |= MemorySemantics::ACQUIRE_RELEASE;
            memory.set(
                MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE,
                self.writer.options.vulkan_memory_model,
            );
        }
        let semantics = self.u32(memory.bits());
        if flags & flag::GROUP_SYNC != 0 {
            let group = self.u32(Scope::Workgroup as u32);
            return self.effect(Spv::ControlBarrier, &[group, scope, semantics]);
        }
        if memory.is_empty() { 0 } else { self.effect(Spv::MemoryBarrier, &[scope, semantics]) }
    }
}
