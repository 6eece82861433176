//! The named metadata that describes a module to drivers.

mod node;

use crate::Options;
use crate::flags::ShaderFlags;
use crate::shader::{
    BoundResource, Components, Entry, ResourceShape, Shader, component_type, dxil_minor, shader_kind, validator_version,
};
use hlslc_bitcode::{Metadata, Module, TypeId, Value};
use hlslc_interface::direct3d::{Element, Signature, semantic_kind};
use hlslc_ir::{RegisterClass, Stage};
use hlslc_source::Interner;
use smallvec::SmallVec;

/// The keys of an entry point's properties.
#[derive(Clone, Copy)]
enum Property {
    Flags = 0,
    Geometry = 1,
    Domain = 2,
    Hull = 3,
    Threads = 4,
    AutoBindingSpace = 5,
    PayloadSize = 6,
    AttributeSize = 7,
    Kind = 8,
    Mesh = 9,
    Amplification = 10,
    WaveSize = 11,
    RootSignature = 12,
    NodeLaunch = 13,
    IsProgramEntry = 14,
    NodeId = 15,
    RootArgumentsIndex = 16,
    SharesInputOf = 17,
    DispatchGrid = 18,
    MaxRecursionDepth = 19,
    NodeInputs = 20,
    NodeOutputs = 21,
    MaxDispatchGrid = 22,
    WaveSizeRange = 23,
    GroupSharedLimit = 24,
}

/// The operands of a node that is being made.
type Fields = SmallVec<[Metadata; 12]>;

pub struct Writer<'a> {
    pub llvm: &'a mut Module,
    pub shader: &'a Shader,
    pub options: &'a Options,
    pub names: &'a Interner,
    /// Whether resources have their names. Drivers need none, but a linker and reflection do.
    pub names_resources: bool,
}

impl Writer<'_> {
    /// Replaces what an earlier call wrote.
    pub fn write(&mut self) {
        let shader = self.shader;
        let model = shader.profile.model;
        let compiler = self.llvm.md_string(concat!("hlslc ", env!("CARGO_PKG_VERSION")));
        let stage = self.llvm.md_string(profile_prefix(shader.profile.stage));
        self.set("llvm.ident", &[compiler]);
        let version = self.integers(&[1, dxil_minor(shader.profile).into()]);
        self.set("dx.version", &version);
        let version = self.integers(&validator_version(shader.profile));
        self.set("dx.valver", &version);
        let profile = [stage, self.llvm.md_i32(model.major.into()), self.llvm.md_i32(model.minor.into())];
        self.set("dx.shaderModel", &profile);
        let resources = self.resources();
        if resources != Metadata::NULL {
            self.llvm.set_named_metadata("dx.resources", &[resources]);
        }
        let mut entries = Vec::with_capacity(shader.entries.len() + 1);
        if shader.profile.stage.is_some() {
            self.dependencies(&shader.entries[0]);
            entries.push(self.entry(&shader.entries[0], resources, shader.flags));
        } else {
            let mut properties = self.flags(shader.flags);
            self.auto_binding_space(&mut properties, self.options.auto_binding_space);
            let fields = [Metadata::NULL, self.llvm.md_string(""), Metadata::NULL, resources, self.list(&properties)];
            entries.push(self.llvm.md_node(&fields));
            let mut sorted: Vec<_> = shader.entries.iter().collect();
            sorted.sort_by_key(|entry| &entry.function.symbol);
            entries.extend(sorted.into_iter().map(|entry| self.entry(entry, Metadata::NULL, <_>::default())));
        }
        self.llvm.set_named_metadata("dx.entryPoints", &entries);
        self.payload_access();
        self.matrix_types();
    }

    /// Says what each type of a matrix of linear algebra stands for.
    fn matrix_types(&mut self) {
        let mut nodes = Fields::new();
        for &(ty, matrix) in &self.shader.matrix_types {
            let instance = self.llvm.undef(ty);
            let mut fields = self.integers(&matrix.fields());
            fields.insert(0, self.llvm.md_value(instance));
            nodes.push(self.llvm.md_node(&fields));
        }
        if !nodes.is_empty() {
            self.llvm.set_named_metadata("dx.targetTypes", &nodes);
        }
    }

    fn set(&mut self, name: &'static str, fields: &[Metadata]) {
        let node = self.llvm.md_node(fields);
        self.llvm.set_named_metadata(name, &[node]);
    }

    fn integers(&mut self, values: &[u32]) -> Fields {
        values.iter().map(|&value| self.llvm.md_i32(value)).collect()
    }

    fn scalar(&mut self, ty: TypeId, bits: impl Into<u64>) -> Metadata {
        let constant = self.llvm.scalar(ty, bits.into());
        self.llvm.md_value(constant)
    }

    /// A node, or `null` in place of an empty one.
    fn list(&mut self, fields: &[Metadata]) -> Metadata {
        if fields.is_empty() { Metadata::NULL } else { self.llvm.md_node(fields) }
    }

    /// A list of the keys and values that are given.
    fn pairs(&mut self, pairs: &[(u32, Option<u32>)]) -> Metadata {
        let fields = self.pair_fields(pairs);
        self.list(&fields)
    }

    fn pair_fields(&mut self, pairs: &[(u32, Option<u32>)]) -> Fields {
        let given: SmallVec<[u32; 8]> =
            pairs.iter().filter_map(|&(key, value)| Some([key, value?])).flatten().collect();
        self.integers(&given)
    }

    /// A node that holds an array of `element`s.
    fn array(&mut self, element: TypeId, values: impl Iterator<Item = u64>) -> Metadata {
        let values: Vec<_> = values.map(|bits| self.llvm.scalar(element, bits)).collect();
        let ty = self.llvm.types.array(element, values.len() as u32);
        let array = self.llvm.aggregate(ty, &values);
        let array = self.llvm.md_value(array);
        self.llvm.md_node(&[array])
    }

    fn resources(&mut self) -> Metadata {
        use RegisterClass::*;
        let symbols = &self.shader.resource_symbols;
        if symbols.is_empty() {
            return Metadata::NULL;
        }
        let classes = [ShaderResource, UnorderedAccess, ConstantBuffer, Sampler].map(|class| {
            let members = self.shader.resources.iter().zip(symbols).filter(|(it, _)| it.binding.class == class);
            let nodes: Fields = members.map(|(resource, &symbol)| self.resource(resource, symbol)).collect();
            self.list(&nodes)
        });
        self.llvm.md_node(&classes)
    }

    fn resource(&mut self, resource: &BoundResource, symbol: Value) -> Metadata {
        use ResourceShape::*;
        let BoundResource { binding, properties, .. } = resource;
        let mut fields = self.integers(&[binding.id, binding.space, binding.first, binding.count]);
        fields.insert_many(
            1,
            [self.llvm.md_value(symbol), self.llvm.md_string(if self.names_resources { &resource.name } else { "" })],
        );
        match binding.class {
            RegisterClass::ConstantBuffer => fields.push(self.llvm.md_i32(properties.size)),
            RegisterClass::Sampler => fields.push(self.llvm.md_i32(properties.is_comparison_sampler.into())),
            RegisterClass::ShaderResource => {
                fields.extend(self.integers(&[properties.shape as u32, properties.parameter]))
            }
            RegisterClass::UnorderedAccess => {
                fields.push(self.llvm.md_i32(properties.shape as u32));
                let flags = [properties.is_globally_coherent, properties.has_counter, properties.is_rasterizer_ordered];
                fields.extend(flags.map(|flag| self.scalar(TypeId::I1, flag)));
            }
        }
        let detail = match properties.shape {
            ConstantBuffer | Sampler | RawBuffer => (0, None),
            StructuredBuffer => (1, Some(properties.size)),
            FeedbackTexture2D | FeedbackTexture2DArray => (2, Some(properties.parameter)),
            AccelerationStructure => (0, Some(component_type(hlslc_ir::Scalar::I32, None).into())),
            TextureBuffer => (0, Some(component_type(hlslc_ir::Scalar::U32, None).into())),
            _ => (0, Some(properties.component_type.into())),
        };
        let mut extras = self.pair_fields(&[detail, (3, resource.has_64_bit_atomics.then_some(1))]);
        if properties.is_reorder_coherent {
            extras.extend([self.llvm.md_i32(4), self.scalar(TypeId::I1, true)]);
        }
        fields.push(self.list(&extras));
        self.llvm.md_node(&fields)
    }

    fn entry(&mut self, entry: &Entry, resources: Metadata, flags: ShaderFlags) -> Metadata {
        let signatures = [&entry.inputs, &entry.outputs, &entry.patch].map(|signature| self.signature(signature));
        let has_signatures = signatures != [Metadata::NULL; 3];
        let properties = self.properties(entry, flags);
        let fields = [
            self.llvm.md_value(entry.function.value),
            self.llvm.md_string(&entry.function.symbol),
            self.list(if has_signatures { &signatures } else { &[] }),
            resources,
            self.list(&properties),
        ];
        self.llvm.md_node(&fields)
    }

    fn signature(&mut self, signature: &Signature) -> Metadata {
        let elements: Fields =
            signature.elements.iter().zip(0..).map(|(element, id)| self.element(element, id)).collect();
        self.list(&elements)
    }

    fn element(&mut self, element: &Element, id: u32) -> Metadata {
        let indices: SmallVec<[u32; 4]> = (0..element.rows).map(|row| element.index_of(row)).collect();
        let (row, column) = element.location.map_or((u32::MAX, u32::MAX), |at| (at.row, at.column));
        let nonzero = |value: u32| (value != 0).then_some(value);
        let fields = [
            self.llvm.md_i32(id),
            self.llvm.md_string(element.name(self.names)),
            self.scalar(TypeId::I8, component_type(element.scalar, None)),
            self.scalar(TypeId::I8, semantic_kind(element.system_value)),
            self.llvm.md_i32_node(&indices),
            self.scalar(TypeId::I8, element.interpolation as u8),
            self.llvm.md_i32(element.rows),
            self.scalar(TypeId::I8, element.columns),
            self.llvm.md_i32(row),
            self.scalar(TypeId::I8, column),
            self.pairs(&[
                (0, nonzero(element.stream)),
                (2, nonzero(element.indexed_columns.into())),
                (3, nonzero(element.used_columns.into())),
            ]),
        ];
        self.llvm.md_node(&fields)
    }

    fn add(&mut self, properties: &mut Fields, key: Property, value: Metadata) {
        properties.extend([self.llvm.md_i32(key as u32), value]);
    }

    fn flags(&mut self, flags: ShaderFlags) -> Fields {
        let mut properties = Fields::new();
        if !flags.is_empty() {
            let bits = self.scalar(TypeId::I64, flags.bits());
            self.add(&mut properties, Property::Flags, bits);
        }
        properties
    }

    fn auto_binding_space(&mut self, properties: &mut Fields, space: Option<u32>) {
        if let Some(space) = space.filter(|_| self.shader.profile.model.minor >= 3) {
            let node = self.llvm.md_i32_node(&[space]);
            self.add(properties, Property::AutoBindingSpace, node);
        }
    }

    fn properties(&mut self, entry: &Entry, mut flags: ShaderFlags) -> Fields {
        let state = &entry.state;
        let is_library = self.shader.profile.stage.is_none();
        flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, state.has_early_depth_stencil);
        let mut properties = self.flags(flags);
        if is_library {
            properties.extend(self.integers(&[Property::Kind as u32, shader_kind(Some(entry.stage))]));
        }
        if let Some(node) = &state.node {
            self.node(&mut properties, node);
        }
        let payload =
            [Property::PayloadSize as u32, state.payload_bytes, Property::AttributeSize as u32, state.attribute_bytes];
        match entry.stage {
            Stage::AnyHit | Stage::ClosestHit => properties.extend(self.integers(&payload)),
            Stage::Miss | Stage::Callable => properties.extend(self.integers(&payload[..2])),
            _ => {
                if let Some((key, fields)) = self.stage_fields(entry) {
                    let node = self.llvm.md_node(&fields);
                    self.add(&mut properties, key, node);
                }
            }
        }
        if state.wave_size[0] != 0 {
            let has_ranges = self.shader.profile.model.minor >= 8;
            let node = self.llvm.md_i32_node(&state.wave_size[..if has_ranges { 3 } else { 1 }]);
            self.add(&mut properties, if has_ranges { Property::WaveSizeRange } else { Property::WaveSize }, node);
        }
        if let Some(bytes) = state.group_shared_limit {
            properties.extend(self.integers(&[Property::GroupSharedLimit as u32, bytes]));
        }
        self.auto_binding_space(&mut properties, if is_library { Some(0) } else { self.options.auto_binding_space });
        if let Some(bytes) = entry.root_signature.as_ref().filter(|_| is_library) {
            let node = self.array(TypeId::I8, bytes.iter().map(|&byte| byte.into()));
            self.add(&mut properties, Property::RootSignature, node);
        }
        properties
    }

    fn stage_fields(&mut self, entry: &Entry) -> Option<(Property, Fields)> {
        let state = &entry.state;
        let (key, numbers): (_, &[u32]) = match entry.stage {
            Stage::Compute | Stage::Node => (Property::Threads, &state.threads),
            Stage::Geometry => (
                Property::Geometry,
                &[state.input_primitive, state.max_vertices, state.stream_mask, state.output_topology, state.instances],
            ),
            Stage::Domain => (Property::Domain, &[state.domain, state.input_control_points]),
            Stage::Hull => (
                Property::Hull,
                &[
                    state.input_control_points,
                    state.output_control_points,
                    state.domain,
                    state.partitioning,
                    state.tessellator_output,
                ],
            ),
            Stage::Mesh => (
                Property::Mesh,
                &[state.max_vertices, state.max_primitives, state.output_topology, state.payload_bytes],
            ),
            Stage::Amplification => (Property::Amplification, &[state.payload_bytes]),
            _ => return None,
        };
        let mut fields = self.integers(numbers);
        match key {
            Property::Mesh | Property::Amplification => fields.insert(0, self.llvm.md_i32_node(&state.threads)),
            Property::Hull => {
                fields.insert(0, self.llvm.md_value(state.patch_constant_function.as_ref()?.value));
                fields.push(self.scalar(TypeId::FLOAT, state.max_tess_factor.to_bits()));
            }
            _ => {}
        }
        Some((key, fields))
    }

    /// Says which stages read and write each member of the structs that have `[raypayload]`.
    fn payload_access(&mut self) {
        let payloads = &self.shader.qualified_payloads;
        let mut fields = self.integers(&[0]);
        for &(ty, ref access) in payloads {
            let members: Fields = access.iter().map(|&mask| self.llvm.md_i32_node(&[0, mask])).collect();
            let instance = self.llvm.undef(ty);
            fields.extend([self.llvm.md_value(instance), self.llvm.md_node(&members)]);
        }
        if !payloads.is_empty() {
            self.set("dx.dxrPayloadAnnotations", &fields);
        }
    }

    /// Each table has a bit for each output component, in whole words.
    fn dependencies(&mut self, entry: &Entry) {
        let found = &entry.dependencies;
        let uses_view_id = self.shader.flags.contains(ShaderFlags::VIEW_ID);
        let mut words = vec![entry.inputs.scalars(0)];
        let mut table = |count: u32, outputs: u32, view_id: Option<Components>, sets: &[Components]| {
            words.push(count);
            for set in view_id.filter(|_| uses_view_id).iter().chain(sets) {
                words.extend((0..outputs.div_ceil(32)).map(|word| (set >> (32 * word)) as u32));
            }
        };
        for stream in 0..if entry.stage == Stage::Geometry { 4 } else { 1 } {
            let outputs = entry.outputs.scalars(stream as u32);
            table(outputs, outputs, Some(found.view_id_to_outputs[stream]), &found.inputs_to_outputs[stream]);
        }
        let patch = entry.patch.scalars(0);
        match entry.stage {
            Stage::Hull | Stage::Mesh => table(patch, patch, Some(found.view_id_to_patch), &found.inputs_to_patch),
            Stage::Domain => table(patch, entry.outputs.scalars(0), None, &found.patch_to_outputs),
            _ => {}
        }
        if words.iter().any(|&word| word != 0) {
            let node = self.array(TypeId::I32, words.into_iter().map(u64::from));
            self.llvm.set_named_metadata("dx.viewIdState", &[node]);
        }
    }
}

fn profile_prefix(stage: Option<Stage>) -> &'static str {
    match stage {
        Some(Stage::Vertex) => "vs",
        Some(Stage::Hull) => "hs",
        Some(Stage::Domain) => "ds",
        Some(Stage::Geometry) => "gs",
        Some(Stage::Pixel) => "ps",
        Some(Stage::Compute) => "cs",
        Some(Stage::Amplification) => "as",
        Some(Stage::Mesh) => "ms",
        _ => "lib",
    }
}
