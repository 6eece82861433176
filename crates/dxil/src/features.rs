//! The flags and the least shader model that follow from options, signatures, stages and resources.

use crate::Options;
use crate::flags::ShaderFlags;
use crate::shader::{BoundResource, FunctionFacts, ResourceShape, Shader};
use hlslc_interface::direct3d::Signature;
use hlslc_ir::{Stage, Stages, SystemValue};

/// A device without the flag for more has this many unordered-access registers.
const FEW_UAVS: u32 = 8;

pub fn option_flags(options: &Options) -> ShaderFlags {
    let mut flags = ShaderFlags::empty();
    flags.set(ShaderFlags::NATIVE_LOW_PRECISION, options.has_16_bit_types);
    flags.set(ShaderFlags::SKIP_OPTIMIZATION, options.skips_optimization);
    flags.set(ShaderFlags::ALL_RESOURCES_BOUND, options.all_resources_bound);
    flags
}

pub fn signature_flags(stage: Stage, [inputs, outputs, _]: &[Signature; 3]) -> ShaderFlags {
    let has_array_index = |signature: &Signature| {
        signature
            .find(SystemValue::RenderTargetArrayIndex)
            .or(signature.find(SystemValue::ViewportArrayIndex))
            .is_some()
    };
    let is_tessellation = matches!(stage, Stage::Hull | Stage::Domain);
    let mut flags = ShaderFlags::empty();
    flags.set(
        ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE,
        ((is_tessellation || stage == Stage::Geometry) && has_array_index(inputs))
            || ((is_tessellation || stage == Stage::Vertex) && has_array_index(outputs)),
    );
    flags.set(
        ShaderFlags::SHADING_RATE,
        inputs.find(SystemValue::ShadingRate).or(outputs.find(SystemValue::ShadingRate)).is_some(),
    );
    flags.set(ShaderFlags::BARYCENTRICS, inputs.find(SystemValue::Barycentrics).is_some());
    flags.set(ShaderFlags::STENCIL_REF, outputs.find(SystemValue::StencilRef).is_some());
    flags
}

/// The minor version of shader model 6 that has all of `flags`.
pub fn model_for_flags(flags: ShaderFlags) -> u8 {
    use ShaderFlags as F;
    let wide_atomics = F::INT64_ATOMICS_ON_TYPED | F::INT64_ATOMICS_ON_GROUP_SHARED | F::INT64_ATOMICS_ON_HEAP;
    match flags {
        _ if flags.intersects(F::COMPARE_WITH_GRADIENT_OR_BIAS | F::EXTENDED_COMMAND_INFO) => 8,
        _ if flags.intersects(F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA) => 7,
        _ if flags.intersects(wide_atomics | F::RESOURCE_HEAP | F::SAMPLER_HEAP) => 6,
        _ if flags.intersects(F::RAYTRACING_1_1 | F::SAMPLER_FEEDBACK) => 5,
        _ if flags.contains(F::SHADING_RATE) => 4,
        _ if flags.contains(F::LOW_PRECISION | F::NATIVE_LOW_PRECISION) => 2,
        _ => flags.intersects(F::VIEW_ID | F::BARYCENTRICS).into(),
    }
}

/// Adds what follows from a function's being an entry point.
pub fn adapt_to_stage(facts: &mut FunctionFacts, stage: Stage, [least_lanes, most_lanes, _]: [u32; 3]) {
    let takes_derivatives = facts.flags.contains(ShaderFlags::DERIVATIVES);
    let is_mesh_stage = matches!(stage, Stage::Mesh | Stage::Amplification);
    facts.flags.set(ShaderFlags::DERIVATIVES_IN_MESH_STAGES, takes_derivatives && is_mesh_stage);
    let model = match stage {
        _ if stage == Stage::Node || most_lanes != 0 => 8,
        _ if least_lanes != 0 || (takes_derivatives && (is_mesh_stage || stage == Stage::Compute)) => 6,
        _ if is_mesh_stage => 5,
        _ if Stages::RAY_TRACING.contains(Some(stage)) => 3,
        _ => 0,
    };
    facts.narrow(Stages::of(&[stage]), model.max(model_for_flags(facts.flags)));
}

pub fn module_flags(shader: &Shader, options: &Options) -> ShaderFlags {
    let mut flags = shader.all_functions().fold(ShaderFlags::empty(), |all, function| all | function.flags);
    flags -= ShaderFlags::DERIVATIVES | ShaderFlags::NEEDS_GROUP;
    let mut uavs = 0u32;
    for BoundResource { binding, properties, .. } in &shader.resources {
        if matches!(properties.shape, ResourceShape::RawBuffer | ResourceShape::StructuredBuffer) {
            flags |= ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
        }
        if properties.is_rasterizer_ordered {
            flags |= ShaderFlags::RASTERIZER_ORDERED_VIEWS;
        }
        uavs = uavs.saturating_add(if properties.is_writable { binding.count } else { 0 });
    }
    let feeds_rasterizer =
        matches!(options.profile.stage, Some(Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry));
    flags.set(ShaderFlags::MANY_UAVS, uavs > FEW_UAVS);
    flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, uavs > 0 && feeds_rasterizer);
    flags
}
