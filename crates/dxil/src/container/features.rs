//! The device features that a shader asks for, as `SFI0` and `RDAT` number them.

use crate::flags::ShaderFlags as Flags;

/// Each flag's bit, and how listings name the feature.
const FEATURES: &[(Flags, u32, &str)] = &[
    (Flags::DOUBLES, 0, "Double-precision floating point"),
    (Flags::UAVS_AT_EVERY_STAGE, 2, "UAVs at every shader stage"),
    (Flags::MANY_UAVS, 3, "64 UAV slots"),
    (Flags::LOW_PRECISION, 4, "Minimum-precision data types"),
    (Flags::DOUBLE_EXTENSIONS, 5, "Double-precision extensions for 11.1"),
    (Flags::MSAD, 6, "Shader extensions for 11.1"),
    (Flags::TILED_RESOURCES, 8, "Tiled resources"),
    (Flags::STENCIL_REF, 9, "PS Output Stencil Ref"),
    (Flags::INNER_COVERAGE, 10, "PS Inner Coverage"),
    (Flags::TYPED_UAV_LOADS, 11, "Typed UAV Load Additional Formats"),
    (Flags::RASTERIZER_ORDERED_VIEWS, 12, "Raster Ordered UAVs"),
    (
        Flags::ARRAY_INDEX_FROM_ANY_STAGE,
        13,
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    ),
    (Flags::WAVE_OPS, 14, "Wave level operations"),
    (Flags::INT64, 15, "64-Bit integer"),
    (Flags::VIEW_ID, 16, "View Instancing"),
    (Flags::BARYCENTRICS, 17, "Barycentrics"),
    (Flags::NATIVE_LOW_PRECISION, 18, "Use native low precision"),
    (Flags::SHADING_RATE, 19, "Shading Rate"),
    (Flags::RAYTRACING_1_1, 20, "Raytracing tier 1.1 features"),
    (Flags::SAMPLER_FEEDBACK, 21, "Sampler feedback"),
    (Flags::INT64_ATOMICS_ON_TYPED, 22, "64-bit Atomics on Typed Resources"),
    (Flags::INT64_ATOMICS_ON_GROUP_SHARED, 23, "64-bit Atomics on Group Shared"),
    (Flags::DERIVATIVES_IN_MESH_STAGES, 24, "Derivatives in mesh and amplification shaders"),
    (Flags::RESOURCE_HEAP, 25, "Resource descriptor heap indexing"),
    (Flags::SAMPLER_HEAP, 26, "Sampler descriptor heap indexing"),
    (Flags::INT64_ATOMICS_ON_HEAP, 28, "64-bit Atomics on Heap Resources"),
    (Flags::ADVANCED_TEXTURE_OPS, 29, "Advanced Texture Ops"),
    (Flags::WRITABLE_MSAA, 30, "Writeable MSAA Textures"),
    (Flags::COMPARE_WITH_GRADIENT_OR_BIAS, 31, "SampleCmp with gradient or bias"),
    (Flags::EXTENDED_COMMAND_INFO, 32, "Extended command info"),
    (Flags::DERIVATIVES, 40, "Function uses derivatives"),
    (Flags::NEEDS_GROUP, 41, "Function requires visible group"),
];

/// The low word, then the high one.
pub fn feature_words(mut flags: Flags) -> [u32; 2] {
    // 16-bit values are one feature or the other, and the mode without any such value is none.
    let is_native = flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_LOW_PRECISION);
    flags.remove(if is_native { Flags::LOW_PRECISION } else { Flags::NATIVE_LOW_PRECISION });
    let bits = FEATURES.iter().filter(|row| flags.contains(row.0)).fold(0_u64, |bits, row| bits | 1 << row.1);
    [bits as u32, (bits >> 32) as u32]
}

/// The name of each feature that a container records with these bits.
pub fn feature_names(bits: u64) -> impl Iterator<Item = &'static str> {
    FEATURES.iter().filter(move |row| bits >> row.1 & 1 == 1).map(|row| row.2)
}
