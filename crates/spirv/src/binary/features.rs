//! Capabilities, and the extensions and versions that they need.

mod device;

use super::Section;
use super::expectations::Expectations;
use crate::{Options, TargetEnv};
use hlslc_source::{Code, Diagnostic, Span};
use smallvec::SmallVec;
use spirv::{Capability, Op};

/// An extension that later environments have in their core is needed only before the one named.
fn extension_of(capability: Capability) -> Option<(&'static str, Option<TargetEnv>)> {
    use {Capability::*, TargetEnv::*};
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(Vulkan1_1)),
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(Vulkan1_1)),
        DeviceGroup => ("SPV_KHR_device_group", Some(Vulkan1_1)),
        MultiView => ("SPV_KHR_multiview", Some(Vulkan1_1)),
        ShaderNonUniform | RuntimeDescriptorArray => ("SPV_EXT_descriptor_indexing", Some(Universal1_5)),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(Universal1_5)),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", Some(Universal1_5)),
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve => ("SPV_KHR_float_controls", Some(Universal1_5)),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", Some(Vulkan1_3)),
        DotProduct => ("SPV_KHR_integer_dot_product", Some(Vulkan1_3)),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", None)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", None),
        AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => ("SPV_EXT_shader_atomic_float_min_max", None),
        ShaderClockKHR => ("SPV_KHR_shader_clock", None),
        QuadControlKHR => ("SPV_KHR_quad_control", None),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", None),
        RayQueryKHR => ("SPV_KHR_ray_query", None),
        RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => ("SPV_KHR_ray_tracing_position_fetch", None),
        RayTracingClusterAccelerationStructureNV => ("SPV_NV_cluster_acceleration_structure", None),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", None),
        RayTracingOpacityMicromapEXT => ("SPV_EXT_opacity_micromap", None),
        ShaderEnqueueAMDX => ("SPV_AMDX_shader_enqueue", None),
        DescriptorHeapEXT => ("SPV_EXT_descriptor_heap", None),
        LongVectorEXT => ("SPV_EXT_long_vector", None),
        RayTracingNV => ("SPV_NV_ray_tracing", None),
        MeshShadingNV => ("SPV_NV_mesh_shader", None),
        _ => return None,
    })
}

/// The first environment that has a capability, and what an author knows it as.
fn first_environment(capability: Capability) -> Option<(TargetEnv, &'static str)> {
    match capability {
        Capability::GroupNonUniform => Some((TargetEnv::Vulkan1_1, "a wave operation")),
        Capability::VulkanMemoryModel => Some((TargetEnv::Vulkan1_1, "the Vulkan memory model")),
        Capability::RayTracingKHR => Some((TargetEnv::Vulkan1_1Spirv1_4, "ray tracing")),
        Capability::MeshShadingEXT => Some((TargetEnv::Vulkan1_1Spirv1_4, "mesh shading")),
        Capability::ShaderEnqueueAMDX => Some((TargetEnv::Vulkan1_1Spirv1_4, "a work graph")),
        _ => None,
    }
}

/// What a module has come to need.
pub struct Features<'a> {
    pub(super) options: &'a Options,
    /// Numbers, since inline SPIR-V may name capabilities that we do not know.
    pub(super) capabilities: SmallVec<[u32; 16]>,
    pub(super) extensions: Vec<&'a str>,
    pub(super) expectations: Expectations,
    /// What is blamed for a feature that the options rule out.
    pub span: Span,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Features<'a> {
    pub fn new(options: &'a Options) -> Self {
        let capabilities = SmallVec::from_slice(&[Capability::Shader as u32]);
        Self {
            options,
            capabilities,
            extensions: Vec::new(),
            expectations: Expectations::default(),
            span: Span::NONE,
            errors: Vec::new(),
        }
    }

    pub fn spirv_minor(&self) -> u32 {
        self.options.target_env.spirv_minor()
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn require(&mut self, capability: Capability) {
        self.check_environment(capability, self.span);
        if !self.has(capability) {
            self.capabilities.push(capability as u32);
            if let Some(name) = self.missing_extension(capability) {
                self.extension(name);
            }
        }
    }

    /// The same, where `-fspv-extension` has no say.
    pub fn require_unchecked(&mut self, capability: Capability) {
        if let Some(name) = self.missing_extension(capability) {
            self.extension_unchecked(name);
        }
        self.require(capability);
    }

    pub(super) fn check_environment(&mut self, capability: Capability, span: Span) {
        let environment = self.options.target_env;
        if let Some((first, what)) = first_environment(capability).filter(|&(first, _)| environment < first)
            && self.errors.last().is_none_or(|last| last.span != span)
        {
            let error = Diagnostic::error(span, format!("{what} is not available in {}", environment.name()));
            let help = format!("pass -fspv-target-env={} or a later one", first.name());
            self.errors.push(error.with_code(Code::NeedsOption).with_help(help));
        }
    }

    pub(super) fn missing_extension(&self, capability: Capability) -> Option<&'static str> {
        let (name, core) = extension_of(capability)?;
        core.is_none_or(|core| self.options.target_env < core).then_some(name)
    }

    pub fn extension(&mut self, name: &'a str) {
        if !self.extensions.contains(&name) && !self.options.extensions.is_empty() && !self.options.lists(name) {
            let error = Diagnostic::error(self.span, format!("this needs {name}, which -fspv-extension leaves out"));
            self.errors.push(error.with_code(Code::NeedsOption).with_help(format!("pass -fspv-extension={name}")));
        }
        self.extension_unchecked(name);
    }

    /// An extension that the source names, which `-fspv-extension` does not limit.
    pub fn extension_unchecked(&mut self, name: &'a str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    pub fn write(&self, section: &mut Section) {
        for &capability in &self.capabilities {
            section.write(Op::Capability, &[capability]);
        }
        for name in &self.extensions {
            section.write_text(Op::Extension, &[], name);
        }
    }
}
