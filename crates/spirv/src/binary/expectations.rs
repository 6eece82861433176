//! The capabilities and extensions that inline SPIR-V needs.
//!
//! Any code of the module may declare them, so they are only noted while it is written, and settled at the end. A
//! capability that HLSL's own features use is supplied, as DXC does. Any other asks something of the device that only
//! the author can promise, and must be named. An extension follows from what needs it, and is always supplied.

use super::Features;
use hlslc_source::{Code, Diagnostic, Span};
use rspirv::dr::Operand;
use spirv::Capability::{self, *};

/// In order of preference, where several would do.
const SUPPLIED: &[Capability] = &[
    Float16,
    Float64,
    Int16,
    Int64,
    DerivativeControl,
    InterpolationFunction,
    ImageQuery,
    ImageGatherExtended,
    MinLod,
    SparseResidency,
    SampleRateShading,
    ShaderNonUniform,
    GroupNonUniform,
    GroupNonUniformVote,
    GroupNonUniformBallot,
    GroupNonUniformShuffle,
    GroupNonUniformArithmetic,
    GroupNonUniformQuad,
    GroupNonUniformPartitionedEXT,
    QuadControlKHR,
    FragmentShaderPixelInterlockEXT,
    FragmentBarycentricKHR,
    PhysicalStorageBufferAddresses,
    RayQueryKHR,
    RayTracingKHR,
    MeshShadingEXT,
    ShaderEnqueueAMDX,
];

/// The minor version of SPIR-V that took an extension into its core.
fn core_version(extension: &str) -> Option<u32> {
    Some(match extension.splitn(3, '_').nth(2)? {
        "16bit_storage" | "device_group" | "multiview" | "shader_draw_parameters" => 3,
        "storage_buffer_storage_class" | "variable_pointers" => 3,
        "decorate_string" | "float_controls" | "hlsl_functionality1" | "no_integer_wrap_decoration" => 4,
        "8bit_storage" | "descriptor_indexing" | "physical_storage_buffer" | "vulkan_memory_model" => 5,
        "demote_to_helper_invocation" | "integer_dot_product" | "non_semantic_info" | "terminate_invocation" => 6,
        _ => return None,
    })
}

/// The minor version of SPIR-V that an extension builds on.
fn first_version(extension: &str) -> u32 {
    match extension.splitn(3, '_').nth(2) {
        Some("workgroup_memory_explicit_layout" | "shader_invocation_reorder") => 4,
        Some("cluster_acceleration_structure" | "linear_swept_spheres" | "image_processing" | "image_processing2") => 4,
        _ => 0,
    }
}

/// Something that needs one of several capabilities.
struct Expectation {
    choices: Vec<Capability>,
    user: String,
    span: Span,
}

#[derive(Default)]
pub(super) struct Expectations {
    capabilities: Vec<Expectation>,
    /// One of each list is needed.
    extensions: Vec<Vec<&'static str>>,
}

/// `capability`, and all that declaring it declares too.
fn implied_by(capability: Capability) -> Vec<Capability> {
    let direct = Operand::Capability(capability).required_capabilities();
    direct.into_iter().flat_map(implied_by).chain([capability]).collect()
}

impl Features<'_> {
    /// A capability that the source names, which `-fspv-extension` does not limit.
    pub fn require_named(&mut self, number: u32, span: Span) {
        if self.capabilities.contains(&number) {
            return;
        }
        self.capabilities.push(number);
        match Capability::from_u32(number) {
            Some(capability) => {
                if let Some(name) = self.missing_extension(capability) {
                    self.extension_unchecked(name);
                }
                self.expect_extension(&Operand::Capability(capability).required_extensions());
                if !self.options.trusts_inline {
                    self.check_named(capability, span);
                }
            }
            None if self.options.trusts_inline => {}
            None => {
                let message = format!("{number} is not a known SPIR-V capability; -Vd lets it pass unchecked");
                self.errors.push(Diagnostic::error(span, message));
            }
        }
    }

    fn check_named(&mut self, capability: Capability, span: Span) {
        let implied = implied_by(capability);
        for &implied in &implied {
            self.check_environment(implied, span);
        }
        let extensions = Operand::Capability(capability).required_extensions();
        let first = extensions.into_iter().map(first_version).min().unwrap_or(0);
        let message = if implied.contains(&Kernel) || implied.contains(&Addresses) {
            format!("the capability {capability:?} is OpenCL's, and Vulkan does not have it")
        } else if self.spirv_minor() < first {
            format!("the capability {capability:?} needs SPIR-V 1.{first}; see -fspv-target-env")
        } else {
            return;
        };
        self.errors.push(Diagnostic::error(span, message).with_code(Code::Target));
    }

    /// Notes that `user`, which is being written, needs one of `choices`.
    pub fn expect(&mut self, choices: Vec<Capability>, user: String) {
        let expected = &mut self.expectations.capabilities;
        if expected.iter().all(|known| known.choices != choices) {
            expected.push(Expectation { choices, user, span: self.span });
        }
    }

    pub fn expect_extension(&mut self, choices: &[&'static str]) {
        let expected = &mut self.expectations.extensions;
        if !choices.is_empty() && expected.iter().all(|known| known != choices) {
            expected.push(choices.to_vec());
        }
    }

    /// Supplies or reports whatever is expected and still missing.
    pub fn settle(&mut self) {
        for Expectation { choices, user, span } in std::mem::take(&mut self.expectations.capabilities) {
            let declared = self.capabilities.iter().filter_map(|&number| Capability::from_u32(number));
            if declared.flat_map(implied_by).any(|capability| choices.contains(&capability)) {
                continue;
            }
            if let Some(&supplied) = SUPPLIED.iter().find(|capability| choices.contains(capability)) {
                self.require_named(supplied as u32, span);
            } else if !self.options.trusts_inline {
                let names: Vec<_> = choices.iter().map(|capability| format!("{capability:?}")).collect();
                let error = Diagnostic::error(span, format!("{user} needs the capability {}", names.join(" or ")));
                let help = format!("add [[vk::ext_capability({})]] to its declaration", choices[0] as u32);
                self.errors.push(error.with_code(Code::Target).with_help(help));
            }
        }
        for choices in std::mem::take(&mut self.expectations.extensions) {
            let is_core = |name: &str| core_version(name).is_some_and(|minor| minor <= self.spirv_minor());
            if !choices.iter().any(|&name| is_core(name) || self.extensions.contains(&name)) {
                let by = |vendor| choices.iter().find(|name| name.starts_with(vendor));
                self.extension_unchecked(by("SPV_KHR_").or_else(|| by("SPV_EXT_")).unwrap_or(&choices[0]));
            }
        }
    }
}
