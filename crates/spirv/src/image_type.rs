//! Image types and their formats.

use crate::binary::Id;
use crate::form::sampled_scalar;
use crate::names;
use crate::writer::Writer;
use hlslc_ir::{Access, Dimension, Resource, ResourceBinding, Scalar, Shape, TypeId, Types};
use spirv::{Capability, Dim, ImageFormat, Op};

struct Format {
    /// In `[[vk::image_format]]`.
    name: &'static str,
    format: ImageFormat,
    /// What a shader reads and writes it as.
    scalar: Scalar,
    /// Whether it needs `StorageImageExtendedFormats`.
    is_extended: bool,
}

macro_rules! formats {
    ($($scalar:ident $is_extended:literal: $($name:ident $format:ident),*;)*) => {
        &[$($(Format {
            name: stringify!($name),
            format: ImageFormat::$format,
            scalar: Scalar::$scalar,
            is_extended: $is_extended,
        },)*)*]
    };
}

const FORMATS: &[Format] = formats! {
    F32 false: rgba32f Rgba32f, rgba16f Rgba16f, r32f R32f, rgba8 Rgba8, rgba8snorm Rgba8Snorm;
    F32 true: rg32f Rg32f, rg16f Rg16f, r11g11b10f R11fG11fB10f, r16f R16f, rgba16 Rgba16, rgb10a2 Rgb10A2;
    F32 true: rg16 Rg16, rg8 Rg8, r16 R16, r8 R8, rgba16snorm Rgba16Snorm, rg16snorm Rg16Snorm;
    F32 true: rg8snorm Rg8Snorm, r16snorm R16Snorm, r8snorm R8Snorm;
    I32 false: rgba32i Rgba32i, rgba16i Rgba16i, rgba8i Rgba8i, r32i R32i;
    I32 true: rg32i Rg32i, rg16i Rg16i, rg8i Rg8i, r16i R16i, r8i R8i;
    U32 false: rgba32ui Rgba32ui, rgba16ui Rgba16ui, rgba8ui Rgba8ui, r32ui R32ui;
    U32 true: rgb10a2ui Rgb10a2ui, rg32ui Rg32ui, rg16ui Rg16ui, rg8ui Rg8ui, r16ui R16ui, r8ui R8ui;
    I64 false: r64i R64i;
    U64 false: r64ui R64ui;
};

/// The format that DXC takes texels of one, two and four components to have.
fn inferred_format(scalar: Scalar, components: u32, is_narrow: bool) -> ImageFormat {
    use ImageFormat::*;
    let formats = match scalar {
        _ if is_narrow || scalar.is_min_precision() => match scalar {
            _ if scalar.is_float() => [R16f, Rg16f, Rgba16f],
            _ if scalar.is_signed() => [R16i, Rg16i, Rgba16i],
            _ => [R16ui, Rg16ui, Rgba16ui],
        },
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => [Unknown; 3],
    };
    if matches!(components, 1 | 2 | 4) { formats[components.ilog2() as usize] } else { Unknown }
}

#[derive(Debug, Clone, Copy)]
pub struct ImageType {
    pub id: Id,
    pub format: ImageFormat,
}

impl ImageType {
    /// As `[[vk::image_format]]` spells it. `None` if it is unknown.
    pub fn format_name(self) -> Option<&'static str> {
        FORMATS.iter().find(|known| known.format == self.format).map(|known| known.name)
    }
}

/// The type of a texture, typed buffer or subpass input.
pub fn image_type(writer: &mut Writer, resource: Resource, binding: &ResourceBinding) -> ImageType {
    let shape = resource.kind.shape();
    let is_storage = resource.kind.access() != Access::Read;
    let either = |storage, sampled| if is_storage { storage } else { sampled };
    let (dim, dimension) = match shape {
        Shape::SubpassInput(dimension) => (Dim::DimSubpassData, dimension),
        Shape::Texture(dimension) | Shape::SampledTexture(dimension) => match dimension.axes() {
            _ if dimension.is_cube() => (Dim::DimCube, dimension),
            1 => (Dim::Dim1D, dimension),
            2 => (Dim::Dim2D, dimension),
            _ => (Dim::Dim3D, dimension),
        },
        _ => (Dim::DimBuffer, Dimension::D1),
    };
    match (dim, dimension) {
        (Dim::DimSubpassData, _) => writer.require(Capability::InputAttachment),
        (Dim::DimBuffer, _) => writer.require(either(Capability::ImageBuffer, Capability::SampledBuffer)),
        (Dim::Dim1D, _) => writer.require(either(Capability::Image1D, Capability::Sampled1D)),
        (_, Dimension::CubeArray) => writer.require(Capability::SampledCubeArray),
        (_, Dimension::D2MultisampledArray) if is_storage => writer.require(Capability::ImageMSArray),
        _ => {}
    }
    if is_storage && dimension.is_multisampled() {
        writer.require(Capability::StorageImageMultisample);
    }
    let scalar = sampled_scalar(&writer.module.types, resource.element);
    match scalar {
        Scalar::I64 | Scalar::U64 => writer.require(Capability::Int64ImageEXT),
        Scalar::F64 => _ = writer.fail("Vulkan has no images of doubles"),
        _ => {}
    }
    let format = format_of(writer, resource, binding, is_storage || dim == Dim::DimBuffer);
    if FORMATS.iter().any(|known| known.format == format && known.is_extended) {
        writer.require(Capability::StorageImageExtendedFormats);
    }
    let sampled_type = writer.ty(TypeId::scalar(scalar));
    // HLSL does not say whether a texture holds depths.
    let depth = if matches!(shape, Shape::SampledTexture(_)) { 0 } else { 2 };
    let usage = if is_storage || dim == Dim::DimSubpassData { 2 } else { 1 };
    let is_array = dimension.is_array().into();
    let is_multisampled = dimension.is_multisampled().into();
    let operands = [sampled_type, dim as u32, depth, is_array, is_multisampled, usage, format as u32];
    ImageType {
        id: writer.binary.named_type(Op::TypeImage, &operands, &names::image(dim, dimension.is_array())),
        format,
    }
}

fn format_of(writer: &mut Writer, resource: Resource, binding: &ResourceBinding, is_inferred: bool) -> ImageFormat {
    let types = &writer.module.types;
    match (binding.image_format, types.scalar_of(resource.element)) {
        (Some(name), _) => declared_format(types, resource, writer.names.name(name)).unwrap_or_else(|message| {
            writer.fail(message);
            ImageFormat::Unknown
        }),
        (None, Some(scalar)) if is_inferred && !writer.options.unknown_image_format => {
            inferred_format(scalar, types.element_count(resource.element).unwrap_or(1), binding.has_narrow_texels)
        }
        _ => ImageFormat::Unknown,
    }
}

/// The format that `[[vk::image_format]]` names.
pub fn declared_format(types: &Types, resource: Resource, name: &str) -> Result<ImageFormat, String> {
    let class = |scalar: Scalar| (scalar.is_float(), scalar.is_signed(), scalar.bits());
    match FORMATS.iter().find(|known| known.name == name) {
        Some(known) if class(known.scalar) == class(sampled_scalar(types, resource.element)) => Ok(known.format),
        Some(_) => Err(format!("image format '{name}' does not suit the resource's element type")),
        None if name == "unknown" => Ok(ImageFormat::Unknown),
        None => Err(format!("unknown image format '{name}'")),
    }
}
