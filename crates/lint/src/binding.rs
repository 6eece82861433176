//! Finds two resources on one Vulkan binding that no one descriptor can serve.
//!
//! Direct3D has a set of registers for each class, so `b0` and `t0` are apart there, and together here.

use hlslc_interface::direct3d::resource_of;
use hlslc_interface::vulkan::{BindingOptions, Bindings, Usage};
use hlslc_ir::{Access, GlobalId, Module, Resource, Shape, Storage};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashMap;

use crate::SHARED_BINDING;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Descriptor {
    Sampler,
    SampledImage,
    StorageImage,
    TexelBuffer(Access),
    UniformBuffer,
    StorageBuffer,
    Other(Shape),
}

fn descriptor(resource: Resource) -> Descriptor {
    match (resource.kind.shape(), resource.kind.access()) {
        (Shape::Sampler, _) => Descriptor::Sampler,
        (Shape::Texture(_), Access::Read) | (Shape::SampledTexture(_), _) => Descriptor::SampledImage,
        (Shape::Texture(_), _) => Descriptor::StorageImage,
        (Shape::TypedBuffer, access) => Descriptor::TexelBuffer(access),
        (Shape::ConstantBuffer, _) => Descriptor::UniformBuffer,
        (Shape::TextureBuffer | Shape::StructuredBuffer | Shape::ByteAddressBuffer, _) => Descriptor::StorageBuffer,
        (shape, _) => Descriptor::Other(shape),
    }
}

/// The globals that the entry points' code names.
pub(crate) fn used_globals(module: &Module) -> Vec<GlobalId> {
    let mut globals: Vec<_> = module.named_globals().collect();
    globals.sort_unstable();
    globals
}

pub(crate) fn check(module: &Module, options: &BindingOptions, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let resource = |id: GlobalId| match &module.globals[id].storage {
        Storage::Resource(binding) => Some((id, resource_of(&module.types, module.globals[id].ty)?, binding)),
        _ => None,
    };
    let mut used: Vec<_> = used_globals(module).into_iter().filter_map(resource).collect();
    // A binding that the compiler picks is always free.
    used.retain(|(_, _, binding)| binding.register.is_some() || binding.vulkan_binding.is_some());
    let Some(Ok(bindings)) = (used.len() > 1).then(|| Bindings::assign(module, &Usage::default(), options)) else {
        return;
    };
    let mut first_on_slot = FxHashMap::default();
    for (id, (resource, count), binding) in used {
        let Some(slot) = bindings.resources[id] else { continue };
        let &mut (first, other) = first_on_slot.entry(slot).or_insert((id, resource));
        let is_deliberate =
            binding.vulkan_binding.is_some() || resource.kind.register_class() == other.kind.register_class();
        let is_alias = match (descriptor(resource), descriptor(other)) {
            (Descriptor::Sampler, Descriptor::SampledImage | Descriptor::Sampler) => true,
            (Descriptor::SampledImage, Descriptor::Sampler) => true,
            // A bindless table may hold descriptors of any type.
            _ if count == u32::MAX => true,
            // Two views of one descriptor.
            (own, others) => own == others && is_deliberate && resource != other,
        };
        if first != id && !is_alias {
            let [name, first_name] = [id, first].map(|id| names.name(module.globals[id].name));
            let message = format!("'{name}' and '{first_name}' are both at set {}, binding {}", slot.set, slot.binding);
            let help = match is_deliberate {
                true => "give one of them another binding",
                false => {
                    "Vulkan has one range for all classes of register: use [[vk::binding]], or a flag such as -fvk-t-shift"
                }
            };
            let warning = Diagnostic::warning(module.globals[id].span, SHARED_BINDING, message).with_help(help);
            diagnostics.push(warning.with_note(module.globals[first].span, format!("'{first_name}' is declared here")));
        }
    }
}
