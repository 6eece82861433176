//! The descriptor heaps of `SPV_EXT_descriptor_heap`.
//!
//! A heap is an untyped variable, which each access views as an array of the descriptors that it wants. HLSL gives all
//! kinds of resource one range of indices, so all views of the resource heap have one stride: the size of an image's
//! descriptor or of a buffer's, whichever is larger on the device.

use super::{Variable, Variables};
use crate::binary::Id;
use crate::writer::Writer;
use hlslc_ir::{Resource, Shape, TypeId};
use spirv::{BuiltIn, Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

#[derive(Default)]
pub(super) struct Heaps {
    resources: Id,
    samplers: Id,
}

/// How a variable's descriptors lie in a heap.
#[derive(Debug, Clone, Copy)]
pub struct HeapView {
    /// The type of an array of them.
    pub array: Id,
    /// Whether each only leads to a block.
    pub is_buffer: bool,
}

/// The type of a pointer that does not say what it points to.
pub fn untyped_pointer(writer: &mut Writer, class: StorageClass) -> Id {
    writer.binary.intern(Op::TypeUntypedPointerKHR, None, &[class as u32])
}

impl Variables<'_> {
    /// Makes `variable`, whose type is known, a view of its heap.
    pub(super) fn view_heap(&mut self, writer: &mut Writer, resource: Resource, variable: &mut Variable) {
        writer.require(Capability::DescriptorHeapEXT);
        writer.binary.features.extension("SPV_KHR_untyped_pointers");
        if writer.options.target_env.spirv_minor() < 2 {
            // It brings `OpDecorateId`.
            writer.binary.features.extension("SPV_GOOGLE_hlsl_functionality1");
        }
        if variable.is_combined {
            writer.fail("a descriptor heap holds no combined image samplers");
        }
        let is_buffer = variable.class != StorageClass::UniformConstant;
        let descriptor = if is_buffer { buffer_type(writer, variable.class) } else { variable.element };
        let is_sampler = resource.kind.shape() == Shape::Sampler;
        let stride = if is_sampler { size_of(writer, descriptor) } else { resource_stride(writer) };
        // The stride is part of the type, so an ordinary array of these descriptors must not be the same one.
        let array = writer.binary.declare(Op::TypeRuntimeArray, None, &[descriptor]);
        writer.binary.annotate(Op::DecorateId, &[array, Decoration::ArrayStrideIdEXT as u32], &[stride]);

        let (heap, name, built_in) = match is_sampler {
            true => (&mut self.heaps.samplers, "sampler_heap", BuiltIn::SamplerHeapEXT),
            false => (&mut self.heaps.resources, "resource_heap", BuiltIn::ResourceHeapEXT),
        };
        if *heap == 0 {
            let ty = untyped_pointer(writer, StorageClass::UniformConstant);
            *heap = writer.binary.declare(Op::UntypedVariableKHR, Some(ty), &[StorageClass::UniformConstant as u32]);
            writer.binary.name(*heap, name);
            writer.binary.decorate(*heap, Decoration::BuiltIn, &[built_in as u32]);
        }
        variable.id = *heap;
        variable.heap = Some(HeapView { array, is_buffer });
    }
}

fn buffer_type(writer: &mut Writer, class: StorageClass) -> Id {
    writer.binary.intern(Op::TypeBufferEXT, None, &[class as u32])
}

fn size_of(writer: &mut Writer, descriptor: Id) -> Id {
    let uint = writer.ty(TypeId::U32);
    writer.binary.intern(Op::ConstantSizeOfEXT, Some(uint), &[descriptor])
}

fn resource_stride(writer: &mut Writer) -> Id {
    let [float, uint, bool] = [TypeId::F32, TypeId::U32, TypeId::BOOL].map(|ty| writer.ty(ty));
    // All images have descriptors of one size, and so have all buffers.
    let operands = [float, Dim::Dim2D as u32, 2, 0, 0, 1, ImageFormat::Unknown as u32];
    let image = writer.binary.named_type(Op::TypeImage, &operands, &crate::names::image(Dim::Dim2D, false));
    let buffer = buffer_type(writer, StorageClass::Uniform);
    let [image, buffer] = [image, buffer].map(|descriptor| size_of(writer, descriptor));
    let is_larger = writer.binary.intern(Op::SpecConstantOp, Some(bool), &[Op::UGreaterThan as u32, image, buffer]);
    writer.binary.intern(Op::SpecConstantOp, Some(uint), &[Op::Select as u32, is_larger, image, buffer])
}
