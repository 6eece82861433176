//! What a Vulkan device must have for a module's capabilities and extensions.

use spirv::Capability;

use super::Features;

impl Features<'_> {
    /// The device's features, and its extensions.
    pub fn of_device(&self) -> (Vec<&'static str>, Vec<String>) {
        let features = self.capabilities.iter().filter_map(|&number| feature_of(Capability::from_u32(number)?));
        (features.collect(), self.extensions.iter().map(|name| extension_of(name)).collect())
    }
}

/// Where any of several features will do, as for atomics in buffers or in groupshared memory, it is the usual one.
fn feature_of(capability: Capability) -> Option<&'static str> {
    use Capability::*;
    Some(match capability {
        Geometry => "geometryShader",
        Tessellation => "tessellationShader",
        Float64 => "shaderFloat64",
        Float16 => "shaderFloat16",
        Int64 => "shaderInt64",
        Int16 => "shaderInt16",
        Int8 => "shaderInt8",
        Int64Atomics => "shaderBufferInt64Atomics",
        Int64ImageEXT => "shaderImageInt64Atomics",
        AtomicFloat32AddEXT => "shaderBufferFloat32AtomicAdd",
        AtomicFloat64AddEXT => "shaderBufferFloat64AtomicAdd",
        AtomicFloat32MinMaxEXT => "shaderBufferFloat32AtomicMinMax",
        AtomicFloat64MinMaxEXT => "shaderBufferFloat64AtomicMinMax",
        TessellationPointSize | GeometryPointSize => "shaderTessellationAndGeometryPointSize",
        GeometryStreams => "geometryStreams",
        ImageGatherExtended => "shaderImageGatherExtended",
        StorageImageMultisample | ImageMSArray => "shaderStorageImageMultisample",
        StorageImageReadWithoutFormat => "shaderStorageImageReadWithoutFormat",
        StorageImageWriteWithoutFormat => "shaderStorageImageWriteWithoutFormat",
        SampledCubeArray | ImageCubeArray => "imageCubeArray",
        ClipDistance => "shaderClipDistance",
        CullDistance => "shaderCullDistance",
        SampleRateShading | InterpolationFunction => "sampleRateShading",
        SparseResidency => "shaderResourceResidency",
        MinLod => "shaderResourceMinLod",
        MultiViewport => "multiViewport",
        MultiView => "multiview",
        ShaderLayer => "shaderOutputLayer",
        ShaderViewportIndex => "shaderOutputViewportIndex",
        DrawParameters => "shaderDrawParameters",
        StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        StoragePushConstant16 => "storagePushConstant16",
        StorageInputOutput16 => "storageInputOutput16",
        StorageBuffer8BitAccess => "storageBuffer8BitAccess",
        RuntimeDescriptorArray => "runtimeDescriptorArray",
        UniformBufferArrayDynamicIndexing => "shaderUniformBufferArrayDynamicIndexing",
        UniformBufferArrayNonUniformIndexing => "shaderUniformBufferArrayNonUniformIndexing",
        SampledImageArrayDynamicIndexing => "shaderSampledImageArrayDynamicIndexing",
        SampledImageArrayNonUniformIndexing => "shaderSampledImageArrayNonUniformIndexing",
        StorageBufferArrayDynamicIndexing => "shaderStorageBufferArrayDynamicIndexing",
        StorageBufferArrayNonUniformIndexing => "shaderStorageBufferArrayNonUniformIndexing",
        StorageImageArrayDynamicIndexing => "shaderStorageImageArrayDynamicIndexing",
        StorageImageArrayNonUniformIndexing => "shaderStorageImageArrayNonUniformIndexing",
        InputAttachmentArrayDynamicIndexing => "shaderInputAttachmentArrayDynamicIndexing",
        InputAttachmentArrayNonUniformIndexing => "shaderInputAttachmentArrayNonUniformIndexing",
        UniformTexelBufferArrayDynamicIndexing => "shaderUniformTexelBufferArrayDynamicIndexing",
        UniformTexelBufferArrayNonUniformIndexing => "shaderUniformTexelBufferArrayNonUniformIndexing",
        StorageTexelBufferArrayDynamicIndexing => "shaderStorageTexelBufferArrayDynamicIndexing",
        StorageTexelBufferArrayNonUniformIndexing => "shaderStorageTexelBufferArrayNonUniformIndexing",
        PhysicalStorageBufferAddresses => "bufferDeviceAddress",
        VulkanMemoryModel => "vulkanMemoryModel",
        VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        DemoteToHelperInvocation => "shaderDemoteToHelperInvocation",
        DotProduct => "shaderIntegerDotProduct",
        FragmentBarycentricKHR => "fragmentShaderBarycentric",
        FragmentShadingRateKHR => "pipelineFragmentShadingRate",
        FragmentShaderPixelInterlockEXT => "fragmentShaderPixelInterlock",
        FragmentShaderSampleInterlockEXT => "fragmentShaderSampleInterlock",
        FragmentShaderShadingRateInterlockEXT => "fragmentShaderShadingRateInterlock",
        ComputeDerivativeGroupQuadsKHR => "computeDerivativeGroupQuads",
        ComputeDerivativeGroupLinearKHR => "computeDerivativeGroupLinear",
        ShaderClockKHR => "shaderSubgroupClock",
        QuadControlKHR => "shaderQuadControl",
        RayQueryKHR => "rayQuery",
        RayTracingKHR => "rayTracingPipeline",
        RayTraversalPrimitiveCullingKHR => "rayTraversalPrimitiveCulling",
        RayTracingOpacityMicromapEXT => "micromap",
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => "rayTracingPositionFetch",
        RayTracingClusterAccelerationStructureNV => "clusterAccelerationStructure",
        LongVectorEXT => "longVector",
        MeshShadingEXT | MeshShadingNV => "meshShader",
        CooperativeMatrixKHR => "cooperativeMatrix",
        ShaderEnqueueAMDX => "shaderEnqueue",
        DescriptorHeapEXT => "descriptorHeap",
        GroupNonUniformVote => "VK_SUBGROUP_FEATURE_VOTE_BIT",
        GroupNonUniformArithmetic => "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
        GroupNonUniformBallot => "VK_SUBGROUP_FEATURE_BALLOT_BIT",
        GroupNonUniformShuffle => "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
        GroupNonUniformShuffleRelative => "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
        GroupNonUniformClustered => "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
        GroupNonUniformQuad => "VK_SUBGROUP_FEATURE_QUAD_BIT",
        _ => return None,
    })
}

/// Most of Vulkan's extensions have the name of the SPIR-V extension that they allow.
fn extension_of(spirv_name: &str) -> String {
    let name = spirv_name.strip_prefix("SPV_").unwrap_or(spirv_name);
    let name = match name {
        "KHR_ray_tracing" => "KHR_ray_tracing_pipeline",
        "KHR_physical_storage_buffer" => "KHR_buffer_device_address",
        "KHR_float_controls" => "KHR_shader_float_controls",
        "KHR_integer_dot_product" => "KHR_shader_integer_dot_product",
        "KHR_non_semantic_info" => "KHR_shader_non_semantic_info",
        "KHR_quad_control" => "KHR_shader_quad_control",
        "KHR_maximal_reconvergence" => "KHR_shader_maximal_reconvergence",
        "KHR_terminate_invocation" => "KHR_shader_terminate_invocation",
        "KHR_relaxed_extended_instruction" => "KHR_shader_relaxed_extended_instruction",
        "KHR_untyped_pointers" => "KHR_shader_untyped_pointers",
        "KHR_post_depth_coverage" => "EXT_post_depth_coverage",
        "EXT_demote_to_helper_invocation" => "EXT_shader_demote_to_helper_invocation",
        "EXT_long_vector" => "EXT_shader_long_vector",
        "EXT_fragment_fully_covered" => "EXT_conservative_rasterization",
        "EXT_shader_image_int64" => "EXT_shader_image_atomic_int64",
        "EXT_shader_atomic_float_add" => "EXT_shader_atomic_float",
        "EXT_shader_atomic_float_min_max" => "EXT_shader_atomic_float2",
        other => other,
    };
    format!("VK_{name}")
}
