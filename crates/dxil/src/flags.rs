//! The optional features that a shader needs of a device.

bitflags::bitflags! {
    /// With the bits of the entry point's metadata. The validator works them out again and wants the same.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct ShaderFlags: u64 {
        const SKIP_OPTIMIZATION = 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const ARRAY_INDEX_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOADS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        /// 16-bit types are exact, whether or not any is used.
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const INT64_ATOMICS_ON_TYPED = 1 << 27;
        const INT64_ATOMICS_ON_GROUP_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESH_STAGES = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const INT64_ATOMICS_ON_HEAP = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA = 1 << 35;
        const COMPARE_WITH_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// This and the next are a function's own: a module's flags lack them.
        const DERIVATIVES = 1 << 39;
        const NEEDS_GROUP = 1 << 40;
    }
}
