//! The tables of the `RDAT` part that describe a library's graphics and compute shaders. Only preview models have them.

use hlslc_interface::direct3d::{Signature, semantic_kind};
use hlslc_ir::{Stage, SystemValue};
use hlslc_source::Interner;

use super::bytes::{Bytes, pack};
use super::pipeline_state::{runs_per_sample, writes_depth};
use super::tables::{NONE, Pools, Table};
use crate::flags::ShaderFlags;
use crate::shader::{Entry, component_type};

#[derive(Default)]
pub struct StageTables {
    elements: Table<4>,
    vertex: Table<4>,
    pixel: Table<2>,
    hull: Table<12>,
    domain: Table<10>,
    geometry: Table<7>,
    compute: Table<2>,
    mesh: Table<12>,
    amplification: Table<3>,
}

impl StageTables {
    /// Adds the record of an entry point and gives its number. The zeros are masks that the validator leaves empty.
    pub fn add<'a>(&mut self, entry: &'a Entry, pools: &mut Pools<'a>, names: &'a Interner) -> u32 {
        use Stage::*;
        let Entry { state, .. } = entry;
        // A signature that the stage lacks must leave nothing in the pools, not even an empty list.
        let mut list = |signature, stages: &[Stage]| {
            if stages.contains(&entry.stage) { self.signature(signature, pools, names) } else { NONE }
        };
        let inputs = list(&entry.inputs, &[Vertex, Pixel, Hull, Domain, Geometry]);
        let outputs = list(&entry.outputs, &[Vertex, Pixel, Hull, Domain, Geometry, Mesh]);
        let patch = list(&entry.patch, &[Hull, Domain, Mesh]);
        let mut threads = || pools.list(state.threads.to_vec());
        let shared_bytes = entry.function.group_shared_bytes();
        match entry.stage {
            Vertex => self.vertex.insert([inputs, outputs, 0, 0]),
            Pixel => self.pixel.insert([inputs, outputs]),
            Hull => {
                let settings =
                    [state.input_control_points, state.output_control_points, state.domain, state.tessellator_output];
                self.hull.insert([inputs, outputs, patch, 0, 0, 0, 0, 0, 0, 0, 0, pack(settings)])
            }
            Domain => {
                let settings = [state.input_control_points, state.domain, 0, 0];
                self.domain.insert([inputs, outputs, patch, 0, 0, 0, 0, 0, 0, pack(settings)])
            }
            Geometry => {
                let streams = entry.outputs.elements.iter().fold(0, |mask, element| mask | 1 << element.stream);
                let settings = [state.input_primitive, state.output_topology, state.max_vertices & 0xff, streams];
                self.geometry.insert([inputs, outputs, 0, 0, 0, 0, pack(settings)])
            }
            Compute => self.compute.insert([threads(), shared_bytes]),
            Mesh => {
                let counts = state.max_vertices | state.max_primitives << 16;
                let payload = state.payload_bytes;
                let topology = state.output_topology;
                self.mesh.insert([outputs, patch, 0, 0, 0, 0, threads(), shared_bytes, 0, payload, counts, topology])
            }
            Amplification => self.amplification.insert([threads(), shared_bytes, state.payload_bytes]),
            _ => NONE,
        }
    }

    fn signature<'a>(&mut self, signature: &'a Signature, pools: &mut Pools<'a>, names: &'a Interner) -> u32 {
        let mut records = Vec::new();
        for element in &signature.elements {
            let name = pools.string(element.name(names));
            let indices = pools.list((0..element.rows).map(|row| element.index_of(row)).collect());
            let (row, column) = element.location.map_or((0xff, 3), |at| (at.row, at.column));
            let kind = semantic_kind(element.system_value).into();
            let place = (element.columns - 1) | column << 2 | element.stream << 4;
            let masks = element.used_columns | element.indexed_columns << 4;
            records.push(self.elements.insert([
                name,
                indices,
                pack([kind, component_type(element.scalar, None).into(), element.interpolation as u32, row]),
                pack([place, masks.into(), 0, 0]),
            ]));
        }
        pools.list(records)
    }

    /// Each section under the number of its kind.
    pub fn finish(self) -> [(u32, Bytes); 9] {
        [
            (13, self.elements.finish()),
            (14, self.vertex.finish()),
            (15, self.pixel.finish()),
            (16, self.hull.finish()),
            (17, self.domain.finish()),
            (18, self.geometry.finish()),
            (19, self.compute.finish()),
            (20, self.mesh.finish()),
            (21, self.amplification.finish()),
        ]
    }
}

/// The bits that the tables add to the flags of an entry point's function.
pub fn function_flags(entry: &Entry) -> u32 {
    let has_position = entry.stage != Stage::Hull && entry.outputs.find(SystemValue::Position).is_some();
    let is_per_sample = entry.stage == Stage::Pixel && runs_per_sample(entry);
    u32::from(has_position) << 1
        | u32::from(writes_depth(entry)) << 2
        | u32::from(is_per_sample) << 3
        | u32::from(entry.function.flags.contains(ShaderFlags::VIEW_ID)) << 4
}
