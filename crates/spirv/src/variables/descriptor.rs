//! Declares resources.

use super::{Aspect, Key, Variable, Variables, View, bind, block, descriptor_count, is_coherent, require_if_narrow};
use crate::binary::{Id, string_words};
use crate::form::{Form, resource_in};
use crate::image_type::image_type;
use crate::names;
use crate::writer::Writer;
use hlslc_interface::vulkan::Slot;
use hlslc_ir::{
    Access, GlobalId, MatrixOrder, Resource, ResourceBinding, ResourceOrigin, Shape, Storage, Type, TypeId,
};
use spirv::{Capability, Decoration, Op, StorageClass};
use std::borrow::Cow;

impl Variables<'_> {
    pub(super) fn declare_descriptor(&mut self, writer: &mut Writer, id: GlobalId, view: View) -> Variable {
        let module = writer.module;
        let global = &writer.module.globals[id];
        let (Storage::Resource(binding), Some(resource)) = (&global.storage, resource_in(&module.types, global.ty))
        else {
            let id = writer.fail("a resource must be traceable to one global variable when the shader is compiled");
            return Variable::new(id, StorageClass::Generic, id);
        };
        let mut variable = self.descriptor_type(writer, id, resource, binding, view.aspect);
        if self.is_native_heap(writer, id, view.aspect) {
            self.view_heap(writer, resource, &mut variable);
            return variable;
        }
        let ty = match descriptor_count(&module.types, global.ty).filter(|_| view.element.is_none()) {
            Some(length) => writer.binary.array_type(variable.element, length, None),
            None => variable.element,
        };
        if matches!(module.types[global.ty], Type::Array(_, None)) {
            writer.require(Capability::RuntimeDescriptorArray);
        }
        let has_counter =
            writer.options.reflect && view.aspect == Aspect::Whole && self.bindings.counters[id].is_some();
        let counter =
            has_counter.then(|| self.get(writer, Key::Descriptor(id, View { aspect: Aspect::Counter, element: None })));
        variable.id = match view {
            View { aspect: Aspect::Whole, element: None } => self.ids.take(&mut writer.binary, id),
            View { aspect: Aspect::Counter, .. } => self.ids.take_counter(&mut writer.binary, id),
            _ => writer.binary.id(),
        };
        writer.binary.variable(variable.id, variable.class, ty, None);
        if variable.image.is_some() {
            writer.relax(variable.id, resource.element);
        }

        let is_counter = view.aspect == Aspect::Counter;
        let name = self.descriptor_name(writer, id, resource, view);
        writer.binary.name(variable.id, &name);
        let slots = if is_counter { &self.bindings.counters } else { &self.bindings.resources };
        let slot = slots[id].expect("every resource and used counter has a slot");
        bind(writer, variable.id, Slot { binding: slot.binding.wrapping_add(view.element.unwrap_or(0)), ..slot });
        if let Some(index) = binding.input_attachment_index {
            writer.binary.decorate(variable.id, Decoration::InputAttachmentIndex, &[index]);
        }
        if !is_counter {
            writer.decorate_all(variable.id, &binding.decorations);
        }
        if is_coherent(resource, binding) && !writer.options.vulkan_memory_model {
            writer.binary.decorate_once(variable.id, Decoration::Coherent);
        }
        if matches!(view.aspect, Aspect::Elements(_)) {
            let whole = self.get(writer, Key::Descriptor(id, View { aspect: Aspect::Whole, ..view }));
            for id in [variable.id, whole.id] {
                writer.binary.decorate_once(id, Decoration::Aliased);
            }
        }
        if writer.options.reflect && !is_counter {
            reflect(writer, variable.id, resource, binding, counter);
        }
        variable
    }

    /// The counters of a heap's buffers are an ordinary array in any case.
    fn is_native_heap(&self, writer: &Writer, global: GlobalId, aspect: Aspect) -> bool {
        writer.options.bindings.has_native_heaps && aspect != Aspect::Counter && self.usage.heaps.contains(&global)
    }

    pub(super) fn descriptor_name<'w>(
        &self,
        writer: &Writer<'w>,
        id: GlobalId,
        resource: Resource,
        view: View,
    ) -> Cow<'w, str> {
        let name = match resource.kind.shape() {
            _ if !self.usage.heaps.contains(&id) => writer.names.name(writer.module.globals[id].name),
            Shape::Sampler => "SamplerDescriptorHeap",
            _ => "ResourceDescriptorHeap",
        };
        match view.element {
            _ if view.aspect == Aspect::Counter => format!("counter.var.{name}").into(),
            Some(element) => format!("{name}[{element}]").into(),
            None => name.into(),
        }
    }

    /// A variable without an id yet.
    fn descriptor_type(
        &mut self,
        writer: &mut Writer,
        global: GlobalId,
        resource: Resource,
        binding: &ResourceBinding,
        aspect: Aspect,
    ) -> Variable {
        let opaque = |element| Variable::new(0, StorageClass::UniformConstant, element);
        match resource.kind.shape() {
            Shape::Sampler | Shape::AccelerationStructure => {
                opaque(writer.ty(writer.module.types.innermost(writer.module.globals[global].ty)))
            }
            shape @ (Shape::Texture(_) | Shape::SampledTexture(_) | Shape::SubpassInput(_) | Shape::TypedBuffer) => {
                let image = image_type(writer, resource, binding);
                let is_combined = binding.is_combined_sampler || matches!(shape, Shape::SampledTexture(_));
                let ty = if is_combined { writer.binary.sampled_image_type(image.id) } else { image.id };
                Variable { image: Some(image), is_combined, ..opaque(ty) }
            }
            Shape::ConstantBuffer | Shape::TextureBuffer | Shape::StructuredBuffer | Shape::ByteAddressBuffer => {
                self.buffer_type(writer, global, resource, binding, aspect)
            }
            _ => opaque(writer.fail(format!("Vulkan has no {}", resource.kind.name()))),
        }
    }

    fn buffer_type(
        &mut self,
        writer: &mut Writer,
        global: GlobalId,
        buffer: Resource,
        binding: &ResourceBinding,
        aspect: Aspect,
    ) -> Variable {
        let shape = buffer.kind.shape();
        let access = buffer.kind.access();
        let (ty, shape) = match aspect {
            Aspect::Counter => (TypeId::I32, Shape::TextureBuffer),
            Aspect::Elements(scalar) => (TypeId::scalar(scalar), shape),
            Aspect::Whole if shape == Shape::ByteAddressBuffer => (TypeId::U32, shape),
            Aspect::Whole => (buffer.element, shape),
        };
        let rules = writer.options.layout.rules_of(buffer);
        let form = match aspect {
            Aspect::Counter => Form::stored(ty, rules, MatrixOrder::default()),
            Aspect::Whole | Aspect::Elements(_) => Form::in_buffer(&writer.module.types, ty, buffer, rules),
        };
        // Before SPIR-V 1.4, DXC marks a storage buffer by its decoration and not by its class.
        let (class, decoration) = match shape {
            Shape::ConstantBuffer => (StorageClass::Uniform, Decoration::Block),
            _ if self.is_native_heap(writer, global, aspect) => {
                writer.binary.features.expect_extension(&["SPV_KHR_storage_buffer_storage_class"]);
                (StorageClass::StorageBuffer, Decoration::Block)
            }
            _ if writer.options.target_env.spirv_minor() < 4 => (StorageClass::Uniform, Decoration::BufferBlock),
            _ => (StorageClass::StorageBuffer, Decoration::Block),
        };
        let block = *self.blocks.entry((form, class, shape, access)).or_insert_with(|| {
            let name = match binding.origin {
                _ if aspect == Aspect::Counter => "type.ACSBuffer.counter".to_owned(),
                ResourceOrigin::Block | ResourceOrigin::LooseUniforms => {
                    ["type.", writer.names.name(writer.module.globals[global].name)].concat()
                }
                _ if shape == Shape::ByteAddressBuffer => ["type.", buffer.kind.name()].concat(),
                _ => ["type.", buffer.kind.name(), ".", &names::element(writer, ty)].concat(),
            };
            let is_array = matches!(shape, Shape::StructuredBuffer | Shape::ByteAddressBuffer);
            let block = block(writer, form, &name, is_array);
            writer.binary.decorate(block, decoration, &[]);
            if aspect == Aspect::Counter {
                writer.binary.name_member(block, 0, "counter");
            }
            if shape == Shape::ConstantBuffer {
                require_if_narrow(writer, ty, Capability::UniformAndStorageBuffer16BitAccess);
                return block;
            }
            require_if_narrow(writer, ty, Capability::StorageBuffer16BitAccess);
            let members = if is_array { 1 } else { writer.module.types.element_count(ty).unwrap_or(1) };
            for member in (0..members).filter(|_| access == Access::Read) {
                writer.binary.annotate_once(Op::MemberDecorate, &[block, member, Decoration::NonWritable as u32]);
            }
            block
        });
        Variable::new(0, class, block)
    }
}

/// What `-fspv-reflect` records: the HLSL type of a resource, and its counter.
fn reflect(
    writer: &mut Writer,
    variable: Id,
    resource: Resource,
    binding: &ResourceBinding,
    counter: Option<Variable>,
) {
    writer.binary.features.extension("SPV_GOOGLE_hlsl_functionality1");
    if let Some(counter) = counter {
        writer.binary.annotate(Op::DecorateId, &[variable, Decoration::CounterBuffer as u32], &[counter.id]);
    }
    let kind = resource.kind.name().trim_start_matches("vk::").to_ascii_lowercase();
    let text = match (binding.origin, resource.kind.shape()) {
        (_, Shape::Sampler) => return,
        (ResourceOrigin::Block | ResourceOrigin::LooseUniforms, Shape::ConstantBuffer) => "cbuffer".to_owned(),
        (ResourceOrigin::Block, _) => "tbuffer".to_owned(),
        _ if resource.element == TypeId::VOID => kind,
        _ => format!("{kind}:<{}>", names::in_hlsl(writer, resource.element)),
    };
    writer.binary.features.extension("SPV_GOOGLE_user_type");
    writer.binary.annotate(Op::DecorateString, &[variable, Decoration::UserTypeGOOGLE as u32], &string_words(&text));
}
