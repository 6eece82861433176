//! The `PSV0` part, from which Direct3D checks a pipeline without reading any bitcode.

use hlslc_interface::direct3d::{Element, semantic_kind};
use hlslc_ir::{RegisterClass, Stage, SystemValue};
use hlslc_source::Interner;

use super::bytes::{Bytes, pack};
use super::signature::register_type;
use crate::flags::ShaderFlags;
use crate::shader::{BoundResource, Components, Entry, ResourceShape, Shader, is_preview, shader_kind};

const INFO_BYTES: u32 = 52;
const RESOURCE_BYTES: u32 = 24;
const ELEMENT_BYTES: u32 = 16;
const STREAMS: [u32; 4] = [0, 1, 2, 3];

pub fn write(shader: &Shader, entry: &Entry, names: &Interner) -> Bytes {
    let mut tables = Tables { strings: vec![0], indices: Vec::new() };
    let signatures = [&entry.inputs, &entry.outputs, &entry.patch];
    let elements = signatures.iter().flat_map(|signature| &signature.elements);
    let elements: Vec<_> = elements.map(|element| tables.element(element, names)).collect();
    let entry_name = tables.string(&entry.function.symbol);
    let uses_view_id = shader.flags.contains(ShaderFlags::VIEW_ID);

    let mut out = Bytes::with_capacity(512);
    // Version 1.10 of the validator adds a word.
    let group_shared = is_preview(shader.profile).then(|| entry.function.group_shared_bytes());
    out.words([INFO_BYTES + if group_shared.is_some() { 4 } else { 0 }])
        .words(stage_info(entry))
        .words(wave_sizes(entry));
    let [low, high] = match entry.stage {
        Stage::Geometry => [entry.state.max_vertices, entry.state.max_vertices >> 8],
        Stage::Mesh => [entry.patch.rows(0), entry.state.output_topology],
        _ => [entry.patch.rows(0), 0],
    };
    let [inputs, outputs, patch] = signatures.map(|signature| signature.elements.len() as u32);
    out.words([
        pack([shader_kind(Some(entry.stage)), uses_view_id.into(), low, high]),
        pack([inputs, outputs, patch, entry.inputs.rows(0)]),
        pack(STREAMS.map(|stream| entry.outputs.rows(stream))),
    ]);
    out.words(entry.state.threads).words([entry_name]).words(group_shared);

    out.words([shader.resources.len() as u32]).words((!shader.resources.is_empty()).then_some(RESOURCE_BYTES));
    out.words(shader.resources.iter().flat_map(resource));
    out.words([tables.strings.len().next_multiple_of(4) as u32]).padded(&tables.strings);
    out.words([tables.indices.len() as u32]).words(tables.indices);
    out.words((!elements.is_empty()).then_some(ELEMENT_BYTES)).words(elements.into_iter().flatten());
    write_dependencies(&mut out, entry, uses_view_id);
    out
}

fn stage_info(entry: &Entry) -> [u32; 4] {
    let state = &entry.state;
    let has_position = entry.outputs.find(SystemValue::Position).is_some().into();
    match entry.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => {
            [state.input_control_points, state.output_control_points, state.domain, state.tessellator_output]
        }
        Stage::Domain => [state.input_control_points, has_position, state.domain, 0],
        Stage::Geometry => [state.input_primitive, state.output_topology, state.stream_mask.max(1), has_position],
        Stage::Pixel => [pack([writes_depth(entry).into(), runs_per_sample(entry).into(), 0, 0]), 0, 0, 0],
        Stage::Mesh => [
            entry.function.group_shared_bytes(),
            0,
            state.payload_bytes,
            state.max_vertices | state.max_primitives << 16,
        ],
        Stage::Amplification => [state.payload_bytes, 0, 0, 0],
        _ => [0; 4],
    }
}

pub fn writes_depth(entry: &Entry) -> bool {
    let depths = [SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual];
    depths.into_iter().any(|depth| entry.outputs.find(depth).is_some())
}

pub fn runs_per_sample(entry: &Entry) -> bool {
    entry.inputs.find(SystemValue::SampleIndex).is_some()
        || entry.inputs.elements.iter().any(|element| element.interpolation.is_per_sample())
}

fn wave_sizes(entry: &Entry) -> [u32; 2] {
    match entry.state.wave_size {
        [0, ..] => [0, u32::MAX],
        [least, most, _] => [least, most.max(least)],
    }
}

fn resource(resource: &BoundResource) -> [u32; 6] {
    let BoundResource { binding, properties, .. } = resource;
    // The types of each class run typed, raw, structured, and structured with a counter.
    let variant = match properties.shape {
        ResourceShape::RawBuffer | ResourceShape::AccelerationStructure => 1,
        ResourceShape::StructuredBuffer => 2 + u32::from(properties.has_counter),
        _ => 0,
    };
    let ty = match binding.class {
        RegisterClass::Sampler => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::ShaderResource => 3 + variant,
        RegisterClass::UnorderedAccess => 6 + variant,
    };
    [ty, binding.space, binding.first, binding.last(), properties.shape as u32, resource.has_64_bit_atomics.into()]
}

struct Tables {
    strings: Vec<u8>,
    /// Runs of semantic indices, which elements share.
    indices: Vec<u32>,
}

impl Tables {
    fn string(&mut self, text: &str) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.extend(text.bytes().chain([0]));
        offset
    }

    fn element(&mut self, element: &Element, names: &Interner) -> [u32; 4] {
        const IS_PLACED: u32 = 0x40;
        let name = if element.system_value.is_some() { 0 } else { self.string(element.name(names)) };
        let run = || (0..element.rows).map(|row| element.index_of(row));
        let shared = self.indices.windows(element.rows as usize).position(|window| window.iter().copied().eq(run()));
        let indices = shared.unwrap_or(self.indices.len());
        if shared.is_none() {
            self.indices.extend(run());
        }
        let (row, start) = element.location.map_or((0, 0), |at| (at.row, IS_PLACED | at.column << 4));
        let dynamic_mask = u32::from(element.indexed_columns) | element.stream << 4;
        [
            name,
            indices as u32,
            pack([element.rows, row, element.columns | start, semantic_kind(element.system_value).into()]),
            pack([register_type(element.scalar).0, element.interpolation as u32, dynamic_mask, 0]),
        ]
    }
}

/// Each table has a set for every component of its input registers. One without inputs or outputs is empty.
fn write_dependencies(out: &mut Bytes, entry: &Entry, uses_view_id: bool) {
    let mut table = |sets: &[Components], length: u32, output_rows: u32| {
        for input in 0..length as usize {
            let set = sets.get(input).copied().unwrap_or(0);
            out.words((0..output_rows.div_ceil(8)).map(|word| (set >> (32 * word)) as u32));
        }
    };
    let dependencies = &entry.dependencies;
    let input_components = 4 * entry.inputs.rows(0);
    let patch_rows = entry.patch.rows(0);
    let output_rows = STREAMS.map(|stream| entry.outputs.rows(stream));
    if uses_view_id {
        for (&set, rows) in dependencies.view_id_to_outputs.iter().zip(output_rows) {
            table(&[set], 1, rows);
        }
        if entry.stage != Stage::Domain {
            table(&[dependencies.view_id_to_patch], 1, patch_rows);
        }
    }
    for (sets, rows) in dependencies.inputs_to_outputs.iter().zip(output_rows) {
        table(sets, input_components, rows);
    }
    if entry.stage == Stage::Domain {
        table(&dependencies.patch_to_outputs, 4 * patch_rows, output_rows[0]);
    } else {
        table(&dependencies.inputs_to_patch, input_components, patch_rows);
    }
}
