//! The `RDAT` part: a library's resources, functions and subobjects, as tables that refer to pools.
//!
//! The validator builds the part again and compares bytes, so even the order in which strings are met is fixed.

use hlslc_ir::{Stage, Stages, Subobject};
use hlslc_source::Interner;

use super::bytes::{Bytes, pack};
use super::features::feature_words;
use super::nodes::{NodeTables, NodeWriter};
use super::stages::{self, StageTables};
use super::tables::{NONE, Pools, Table};
use super::{subobjects, unmangled, version_word};
use crate::shader::{BoundResource, Entry, FunctionFacts, Shader, class_number, is_preview, shader_kind};

pub fn write(shader: &Shader, declared: &[Subobject], names: &Interner) -> Bytes {
    const VERSION: u32 = 0x10;
    let stages = is_preview(shader.profile).then(StageTables::default);
    let mut writer =
        Writer { names, pools: Pools::default(), nodes: NodeTables::default(), stages, functions: Table::default() };
    writer.pools.string("");
    let mut resources = Table::default();
    let mut subobjects = Table::default();
    for resource in &shader.resources {
        resources.insert(writer.resource(resource));
    }
    writer.functions(shader);
    let Writer { mut pools, nodes, stages, functions, .. } = writer;
    for (subobject, root_signature) in declared.iter().zip(&shader.subobject_root_signatures) {
        subobjects.insert(subobjects::record(subobject, root_signature, &mut pools, names));
    }

    // Each section under the number of its kind.
    let mut sections = vec![
        (1, pools.strings.bytes),
        (3, resources.finish()),
        (4, functions.finish()),
        (2, pools.lists.bytes),
        (5, pools.blobs.bytes),
        (6, subobjects.finish()),
        (7, nodes.ids.finish()),
        (9, nodes.node_attributes.finish()),
        (8, nodes.port_attributes.finish()),
        (10, nodes.ports.finish()),
        (11, nodes.nodes.finish()),
    ];
    sections.extend(stages.into_iter().flat_map(StageTables::finish));
    let sections = sections.iter().map(|(kind, bytes)| (*kind, &bytes.0[..])).filter(|section| !section.1.is_empty());
    let mut out = Bytes::default();
    out.words([VERSION, sections.clone().count() as u32]);
    super::write_parts(&mut out, sections);
    out
}

struct Writer<'a> {
    names: &'a Interner,
    pools: Pools<'a>,
    nodes: NodeTables,
    stages: Option<StageTables>,
    functions: Table<13>,
}

impl<'a> Writer<'a> {
    fn resource(&mut self, resource: &'a BoundResource) -> [u32; 8] {
        let BoundResource { binding, properties, .. } = resource;
        let class = class_number(binding.class).into();
        let flags = u32::from(properties.is_globally_coherent)
            | u32::from(properties.has_counter) << 1
            | u32::from(properties.is_rasterizer_ordered) << 2
            | u32::from(resource.has_64_bit_atomics) << 4
            | u32::from(properties.is_reorder_coherent) << 5;
        let name = self.pools.string(&resource.name);
        [class, properties.shape as u32, binding.id, binding.space, binding.first, binding.last(), name, flags]
    }

    /// Both the functions and what each imports go in the module's order, and the imports' names come first.
    fn functions(&mut self, shader: &'a Shader) {
        let patch_functions = shader.entries.iter().filter_map(|entry| entry.state.patch_constant_function.as_ref());
        let plain = shader.functions.iter().chain(patch_functions).map(|facts| (facts, None));
        let mut defined: Vec<_> =
            plain.chain(shader.entries.iter().map(|entry| (&entry.function, Some(entry)))).collect();
        defined.sort_by_key(|(facts, _)| facts.value);

        let mut imports: Vec<_> = defined.iter().flat_map(|(facts, _)| &facts.imports).collect();
        imports.sort_by_key(|(value, _)| value);
        for (_, symbol) in imports {
            self.pools.string(symbol);
        }
        for (facts, entry) in defined {
            let record = self.function(facts, entry);
            self.functions.insert(record);
        }
    }

    fn function(&mut self, facts: &'a FunctionFacts, entry: Option<&'a Entry>) -> [u32; 13] {
        let symbol = self.pools.string(&facts.symbol);
        let name = self.pools.string(unmangled(&facts.symbol));
        let resources = self.pools.optional_list(facts.resources.clone());
        let mut imports: Vec<_> = facts.imports.iter().map(|(_, symbol)| self.pools.string(symbol)).collect();
        imports.sort_unstable();
        let imports = self.pools.optional_list(imports);

        let stage = entry.map(|entry| entry.stage);
        let (payload, attributes) = match entry.map(|entry| (entry.stage, &entry.state)) {
            Some((Stage::AnyHit | Stage::ClosestHit, state)) => (state.payload_bytes, state.attribute_bytes),
            Some((Stage::Miss | Stage::Callable, state)) => (state.payload_bytes, 0),
            _ => (0, 0),
        };
        let [least_lanes, most_lanes, _] = entry.map_or([0; 3], |entry| entry.state.wave_size);
        let (stage_flags, details) = entry.map_or((0, NONE), |entry| self.entry_point(entry));
        let [low_features, high_features] = feature_words(facts.flags);
        let kind = shader_kind(stage);
        [
            symbol,
            name,
            resources,
            imports,
            kind,
            payload,
            attributes,
            low_features,
            high_features,
            stage_mask(facts.stages),
            version_word(stage, facts.first_model),
            pack([least_lanes, most_lanes.max(least_lanes), stage_flags, 0]),
            details,
        ]
    }

    /// The flags of an entry point, and the number of its record in the table for its stage.
    fn entry_point(&mut self, entry: &'a Entry) -> (u32, u32) {
        match (&entry.state.node, &mut self.stages) {
            (Some(state), _) => {
                let mut nodes = NodeWriter { tables: &mut self.nodes, pools: &mut self.pools, names: self.names };
                (state.source.is_program_entry.into(), nodes.node(entry, state))
            }
            (None, Some(tables)) => (stages::function_flags(entry), tables.add(entry, &mut self.pools, self.names)),
            (None, None) => (0, NONE),
        }
    }
}

/// A set of stages as bits that are numbered by [`shader_kind`].
fn stage_mask(stages: Stages) -> u32 {
    let all = Stage::ALL.iter().copied().map(Some).chain([None]);
    all.filter(|&stage| stages.contains(stage)).fold(0, |mask, stage| mask | 1 << shader_kind(stage))
}
