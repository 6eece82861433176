//! Describes the resources that a module uses.

use crate::Options;
use crate::analysis::usage::Usage;
use crate::shader::{BoundResource, ResourceProperties, ResourceShape, component_type};
use hlslc_interface::direct3d::{RegisterOptions, assign_registers};
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_ir::{Access, Dimension, Module, Resource, ResourceKind, Scalar, Shape, Storage, Type, Types};
use hlslc_source::{Diagnostic, Interner};

const LARGEST_CONSTANT_BUFFER: u32 = 65536;
const LARGEST_STRIDE: u32 = 2048;

/// `None` for what only Vulkan has.
fn shape_of(resource: Resource) -> Option<ResourceShape> {
    use ResourceShape::*;
    Some(match resource.kind.shape() {
        Shape::Texture(Dimension::D1) => Texture1D,
        Shape::Texture(Dimension::D1Array) => Texture1DArray,
        Shape::Texture(Dimension::D2) => Texture2D,
        Shape::Texture(Dimension::D2Array) => Texture2DArray,
        Shape::Texture(Dimension::D2Multisampled) => Texture2DMS,
        Shape::Texture(Dimension::D2MultisampledArray) => Texture2DMSArray,
        Shape::Texture(Dimension::D3) => Texture3D,
        Shape::Texture(Dimension::Cube) => TextureCube,
        Shape::Texture(Dimension::CubeArray) => TextureCubeArray,
        Shape::FeedbackTexture(Dimension::D2) => FeedbackTexture2D,
        Shape::FeedbackTexture(_) => FeedbackTexture2DArray,
        Shape::TypedBuffer => TypedBuffer,
        Shape::StructuredBuffer => StructuredBuffer,
        Shape::ByteAddressBuffer => RawBuffer,
        Shape::ConstantBuffer => ConstantBuffer,
        Shape::TextureBuffer => TextureBuffer,
        Shape::Sampler => Sampler,
        Shape::AccelerationStructure => AccelerationStructure,
        _ => return None,
    })
}

/// What follows from a resource's type.
pub fn properties_of(types: &Types, layouts: &mut Layouts, resource: Resource) -> ResourceProperties {
    let Resource { kind, element, order, .. } = resource;
    let mut properties = ResourceProperties {
        shape: shape_of(resource).unwrap_or(ResourceShape::Texture2D),
        is_writable: kind.access() != Access::Read,
        is_rasterizer_ordered: kind.access() == Access::RasterizerOrdered,
        is_globally_coherent: false,
        is_reorder_coherent: false,
        has_counter: false,
        is_comparison_sampler: kind == ResourceKind::SamplerComparisonState,
        component_type: 0,
        component_count: 0,
        parameter: resource.parameter,
        size: 0,
        alignment_log2: 0,
    };
    match kind.shape() {
        Shape::Texture(_) | Shape::TypedBuffer => {
            // Bools and 64-bit numbers are made of words.
            let scalar = types.scalar_of(element).filter(|&it| it != Scalar::Bool && it.bits() < 64);
            properties.component_type = component_type(scalar.unwrap_or(Scalar::U32), resource.normalization);
            properties.component_count = types.element_count(element).unwrap_or(1) as u8;
        }
        Shape::StructuredBuffer => {
            properties.size = layouts.array_stride(types, element, Rules::Scalar, order);
            if let Type::Struct(_) = types[element] {
                properties.alignment_log2 = layouts.of(types, element, Rules::Scalar, order).alignment.ilog2() as u8;
            }
        }
        Shape::ConstantBuffer | Shape::TextureBuffer => {
            properties.size = layouts.of(types, element, Rules::ConstantRows, order).size;
        }
        _ => {}
    }
    properties
}

/// The used resources with their registers.
pub fn bind(
    module: &Module,
    usage: &Usage,
    layouts: &mut Layouts,
    options: &Options,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<BoundResource> {
    let registers = RegisterOptions {
        automatic_space: options.auto_binding_space.or(options.profile.stage.map(|_| 0)),
        reserves_unused: options.reserves_unused_registers,
    };
    let bindings = assign_registers(module, |global| usage.used.contains(global), registers, names, diagnostics);
    let describe = |binding: hlslc_interface::direct3d::Binding| {
        let global = &module.globals[binding.global];
        let mut properties = properties_of(&module.types, layouts, binding.resource);
        properties.has_counter = usage.with_counters.contains(binding.global);
        if let Storage::Resource(declared) = &global.storage {
            properties.set_coherence(declared.is_globally_coherent, declared.is_reorder_coherent);
        }
        let name = names.name(global.name).to_owned();
        if let Some(problem) = problem(binding.resource, &properties, options) {
            diagnostics.push(Diagnostic::error(global.span, format!("'{name}' {problem}")));
        }
        BoundResource { binding, name, properties, has_64_bit_atomics: false, read_bytes: Vec::new() }
    };
    bindings.into_iter().map(describe).collect()
}

fn problem(resource: Resource, properties: &ResourceProperties, options: &Options) -> Option<String> {
    use ResourceShape::*;
    let size = properties.size;
    let profile = options.profile;
    Some(match properties.shape {
        _ if shape_of(resource).is_none() => format!("is a {}, which DXIL does not have", resource.kind.name()),
        ConstantBuffer if size > LARGEST_CONSTANT_BUFFER => {
            format!("takes {size} bytes, and a constant buffer holds at most {LARGEST_CONSTANT_BUFFER}")
        }
        StructuredBuffer if size > LARGEST_STRIDE => {
            format!("has elements of {size} bytes, and a structured buffer's have at most {LARGEST_STRIDE}")
        }
        Texture2DMS | Texture2DMSArray if properties.is_writable && profile.model.minor < 7 => {
            "is a writable multisampled texture, which needs shader model 6.7".to_owned()
        }
        _ if properties.has_counter && properties.is_globally_coherent => {
            "cannot both have a counter and be globallycoherent".to_owned()
        }
        _ if properties.has_counter && properties.is_reorder_coherent => {
            "cannot both have a counter and be reordercoherent".to_owned()
        }
        _ if properties.is_reorder_coherent && profile.model.minor < 9 => {
            "is reordercoherent, which needs shader model 6.9".to_owned()
        }
        _ if properties.is_rasterizer_ordered && profile.stage.is_some_and(|it| it != hlslc_ir::Stage::Pixel) => {
            "is rasterizer-ordered, which only a pixel shader's resources can be".to_owned()
        }
        _ => return None,
    })
}
