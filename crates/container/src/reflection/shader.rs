//! A shader that is no library: its one entry point, and the counts of its instructions.

use super::signature::Signature;
use super::{Parameter, Resources, records_usage, requirements};
use crate::Result;
use crate::budget::Budget;
use crate::entry::{Entry, Side, property};
use crate::module::{Module, Node};

/// The `D3D_PRIMITIVE` of a patch is this plus the number of its points.
const PATCH_PRIMITIVE: u32 = 7;

#[derive(Debug)]
pub struct Shader {
    /// The kind of shader and the shader model, as `D3D12_SHVER_GET_*` read them.
    pub version: u32,
    pub creator: Option<String>,
    pub statistics: Statistics,
    pub resources: Resources,
    pub inputs: Vec<(String, Parameter)>,
    pub outputs: Vec<(String, Parameter)>,
    /// Or a mesh shader's outputs for each primitive.
    pub patch_constants: Vec<(String, Parameter)>,
    /// Zeros for a stage without groups.
    pub thread_group: [u32; 3],
    /// The `D3D_PRIMITIVE` that a geometry shader takes, and 0 for any other.
    pub geometry_input: u32,
    /// `D3D_SHADER_REQUIRES_*`.
    pub requirements: u64,
}

/// `D3D12_SHADER_DESC` after its version and its creator. What DXIL has no use for is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Statistics {
    pub flags: u32,
    pub buffers: u32,
    pub bindings: u32,
    pub inputs: u32,
    pub outputs: u32,
    pub instructions: u32,
    pub temporary_registers: u32,
    pub array_bytes: u32,
    pub definitions: u32,
    pub declarations: u32,
    pub plain_samples: u32,
    pub texture_loads: u32,
    pub comparing_samples: u32,
    pub biased_samples: u32,
    pub gradient_samples: u32,
    pub float_instructions: u32,
    pub signed_instructions: u32,
    pub unsigned_instructions: u32,
    pub static_branches: u32,
    pub dynamic_branches: u32,
    pub macro_instructions: u32,
    pub array_accesses: u32,
    pub cuts: u32,
    pub emits: u32,
    pub output_topology: u32,
    pub most_output_vertices: u32,
    pub input_primitive: u32,
    pub patch_constants: u32,
    pub geometry_instances: u32,
    pub control_points: u32,
    pub tessellator_output: u32,
    pub partitioning: u32,
    pub domain: u32,
    pub barriers: u32,
    pub atomics: u32,
    pub texture_stores: u32,
}

impl Shader {
    pub(super) fn read(module: &Module, version: u32, resources: Resources, budget: &Budget) -> Result<Self> {
        let entry = Entry::first(module);
        let mut statistics = stage_state(entry);
        count_instructions(&mut statistics, module.first("dx.counters"));

        let signature = |side| {
            let is_input = side == Side::Inputs;
            let signature = Signature { is_input, domain: statistics.domain, records_usage: records_usage(module) };
            signature.read(entry.signature(side), budget)
        };
        let inputs = signature(Side::Inputs)?;
        let outputs = signature(Side::Outputs)?;
        // DXC describes these as outputs even where a domain shader reads them.
        let patch_constants = signature(Side::PatchConstants)?;
        let statistics = Statistics {
            buffers: resources.buffers.len() as u32,
            bindings: resources.bindings.len() as u32,
            inputs: inputs.len() as u32,
            outputs: outputs.len() as u32,
            patch_constants: patch_constants.len() as u32,
            ..statistics
        };

        let flags = entry.flags();
        Ok(Self {
            version,
            creator: module.creator(),
            statistics,
            resources,
            inputs,
            outputs,
            patch_constants,
            thread_group: entry.thread_group().unwrap_or_default(),
            geometry_input: entry.property(property::GEOMETRY).at(0).number(),
            requirements: requirements(hlslc_dxil::container::feature_bits(flags), flags),
        })
    }
}

/// What the attributes of a geometry, hull or domain shader say.
fn stage_state(entry: Entry) -> Statistics {
    let [geometry, hull, domain] =
        [property::GEOMETRY, property::HULL, property::DOMAIN].map(|tag| entry.property(tag));
    if geometry.exists() {
        Statistics {
            input_primitive: geometry.at(0).number(),
            most_output_vertices: geometry.at(1).number(),
            output_topology: geometry.at(3).number(),
            geometry_instances: geometry.at(4).number(),
            ..Statistics::default()
        }
    } else if hull.exists() {
        Statistics {
            input_primitive: PATCH_PRIMITIVE.wrapping_add(hull.at(1).number()),
            control_points: hull.at(2).number(),
            domain: hull.at(3).number(),
            partitioning: hull.at(4).number(),
            tessellator_output: hull.at(5).number(),
            ..Statistics::default()
        }
    } else {
        Statistics { domain: domain.at(0).number(), control_points: domain.at(1).number(), ..Statistics::default() }
    }
}

fn count_instructions(statistics: &mut Statistics, counters: Node) {
    for (name, count) in counters.pairs(0) {
        let total = match name.text().unwrap_or_default() {
            "insts" => &mut statistics.instructions,
            "array_local_bytes" | "array_static_bytes" | "array_tgsm_bytes" => &mut statistics.array_bytes,
            "array_local_ldst" | "array_static_ldst" | "array_tgsm_ldst" => &mut statistics.array_accesses,
            "branches" => &mut statistics.dynamic_branches,
            "floats" => &mut statistics.float_instructions,
            "ints" => &mut statistics.signed_instructions,
            "uints" => &mut statistics.unsigned_instructions,
            "tex_norm" => &mut statistics.plain_samples,
            "tex_load" => &mut statistics.texture_loads,
            "tex_cmp" => &mut statistics.comparing_samples,
            "tex_bias" => &mut statistics.biased_samples,
            "tex_grad" => &mut statistics.gradient_samples,
            "tex_store" => &mut statistics.texture_stores,
            "gs_cut" => &mut statistics.cuts,
            "gs_emit" => &mut statistics.emits,
            "barrier" => &mut statistics.barriers,
            "atomic" => &mut statistics.atomics,
            _ => continue,
        };
        *total = total.wrapping_add(count.number());
    }
}
