//! What is known of a compiled module besides its code.
//!
//! The metadata, the container's parts and the listing's tables all say the same things in different forms, and the
//! validator compares them. Each is written from this one description.

use crate::counters::Counters;
use crate::flags::ShaderFlags;
use hlslc_bitcode::{TypeId, Value};
use hlslc_interface::direct3d::{Binding, Signature};
use hlslc_ir::{LinAlgMatrix, Normalization, Profile, RegisterClass, Scalar, Stage, Stages};
use hlslc_source::Span;
use std::collections::BTreeMap;

/// The minor version of the last DXIL that is released, and of its validator.
const RELEASED_MINOR: u8 = 9;

/// Whether the shader model is one that drivers take only in developer mode.
pub fn is_preview(profile: Profile) -> bool {
    profile.model.minor > RELEASED_MINOR && !profile.is_offline()
}

/// The minor version of DXIL 1 that the code is in.
pub fn dxil_minor(profile: Profile) -> u8 {
    if profile.is_offline() { RELEASED_MINOR } else { profile.model.minor }
}

/// The version of the validator whose container layouts are written. None takes an offline library.
pub fn validator_version(profile: Profile) -> [u32; 2] {
    if profile.is_offline() { [0, 0] } else { [1, profile.model.minor.max(RELEASED_MINOR).into()] }
}

#[derive(Debug)]
pub struct Shader {
    pub profile: Profile,
    /// Of the whole module.
    pub flags: ShaderFlags,
    /// Constant buffers, samplers, shader resources, then unordered-access views; each class in the order of its ids.
    pub resources: Vec<BoundResource>,
    /// For each resource, a pointer whose type tells what it holds.
    pub resource_symbols: Vec<Value>,
    /// One, unless this is a library.
    pub entries: Vec<Entry>,
    /// Those that are not of an entry point: a library's exports, and the functions that were not inlined.
    pub functions: Vec<FunctionFacts>,
    /// For each subobject of the module, its serialised root signature or nothing.
    pub subobject_root_signatures: Vec<Vec<u8>>,
    /// The structs with access qualifiers, each with its members' masks.
    pub qualified_payloads: Vec<(TypeId, Vec<u32>)>,
    /// The types of the matrices of linear algebra, each with what it stands for.
    pub matrix_types: Vec<(TypeId, LinAlgMatrix)>,
    pub counters: Counters,
}

impl Shader {
    /// Absent in a library.
    pub fn only_entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| self.profile.stage.is_some())
    }

    pub fn all_functions(&self) -> impl Iterator<Item = &FunctionFacts> {
        let entries = self.entries.iter().flat_map(|it| it.state.patch_constant_function.iter().chain([&it.function]));
        entries.chain(&self.functions)
    }

    pub fn all_functions_mut(&mut self) -> impl Iterator<Item = &mut FunctionFacts> {
        let entries = self.entries.iter_mut();
        let entries = entries.flat_map(|it| it.state.patch_constant_function.iter_mut().chain([&mut it.function]));
        entries.chain(&mut self.functions)
    }
}

#[derive(Debug)]
pub struct BoundResource {
    pub binding: Binding,
    pub name: String,
    pub properties: ResourceProperties,
    pub has_64_bit_atomics: bool,
    /// For a constant or texture buffer: the byte ranges that the code reads, in no order.
    pub read_bytes: Vec<std::ops::Range<u32>>,
}

/// What a driver needs to know of a resource to use a handle to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ResourceProperties {
    pub shape: ResourceShape,
    pub is_writable: bool,
    pub is_rasterizer_ordered: bool,
    pub is_globally_coherent: bool,
    pub is_reorder_coherent: bool,
    pub has_counter: bool,
    pub is_comparison_sampler: bool,
    /// Of a texture or typed buffer: a [`component_type`]. 0 otherwise.
    pub component_type: u8,
    pub component_count: u8,
    /// A multisampled texture's sample count, or a feedback texture's kind.
    pub parameter: u32,
    /// A structured buffer's stride, or the size of a constant or texture buffer.
    pub size: u32,
    /// Of a structured buffer of structs.
    pub alignment_log2: u8,
}

impl ResourceProperties {
    /// Only a writable resource is coherent, and global coherence includes the other kind.
    pub fn set_coherence(&mut self, is_global: bool, is_across_reordering: bool) {
        self.is_globally_coherent = self.is_writable && is_global;
        self.is_reorder_coherent = self.is_writable && is_across_reordering && !is_global;
    }
}

/// With DXIL's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResourceShape {
    Texture1D = 1,
    Texture2D,
    Texture2DMS,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMSArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    ConstantBuffer,
    Sampler,
    TextureBuffer,
    AccelerationStructure,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
}

/// DXIL's number for a component type.
pub fn component_type(scalar: Scalar, normalization: Option<Normalization>) -> u8 {
    let float = |width: u8| match normalization {
        None => 8 + width,
        Some(Normalization::Snorm) => 11 + 2 * width,
        Some(Normalization::Unorm) => 12 + 2 * width,
    };
    match scalar {
        Scalar::Bool => 1,
        Scalar::I16 | Scalar::MinI16 => 2,
        Scalar::U16 | Scalar::MinU16 => 3,
        Scalar::I32 => 4,
        Scalar::U32 => 5,
        Scalar::I64 => 6,
        Scalar::U64 => 7,
        Scalar::F16 | Scalar::MinF16 => float(0),
        Scalar::F32 => float(1),
        Scalar::F64 => float(2),
    }
}

/// DXIL's number for a class of registers.
pub fn class_number(class: RegisterClass) -> u8 {
    match class {
        RegisterClass::ShaderResource => 0,
        RegisterClass::UnorderedAccess => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::Sampler => 3,
    }
}

/// DXIL's number for a stage, or for a library.
pub const fn shader_kind(stage: Option<Stage>) -> u32 {
    match stage {
        Some(Stage::Pixel) => 0,
        Some(Stage::Vertex) => 1,
        Some(Stage::Geometry) => 2,
        Some(Stage::Hull) => 3,
        Some(Stage::Domain) => 4,
        Some(Stage::Compute) => 5,
        None => 6,
        Some(Stage::RayGeneration) => 7,
        Some(Stage::Intersection) => 8,
        Some(Stage::AnyHit) => 9,
        Some(Stage::ClosestHit) => 10,
        Some(Stage::Miss) => 11,
        Some(Stage::Callable) => 12,
        Some(Stage::Mesh) => 13,
        Some(Stage::Amplification) => 14,
        Some(Stage::Node) => 15,
    }
}

/// What a function's code does.
#[derive(Debug, Clone)]
pub struct FunctionFacts {
    /// The function in the LLVM module. Values are in the order of their declarations.
    pub value: Value,
    /// Its name there, which may be mangled.
    pub symbol: String,
    pub flags: ShaderFlags,
    /// The resources that it uses itself, as ascending indices into [`Shader::resources`].
    pub resources: Vec<u32>,
    /// The other libraries' functions that it calls itself, each once and with its symbol.
    pub imports: Vec<(Value, String)>,
    /// The groupshared variables that it uses, with their sizes.
    pub group_shared: BTreeMap<Value, u32>,
    /// The lowest minor version of shader model 6 that has all its operations.
    pub first_model: u8,
    /// The stages that have all its operations.
    pub stages: Stages,
    /// If it has debug information.
    pub trace: Option<crate::write::Trace>,
}

impl FunctionFacts {
    /// Of a function that does nothing.
    pub fn new(value: Value, symbol: &str) -> Self {
        Self {
            value,
            symbol: symbol.to_owned(),
            flags: ShaderFlags::empty(),
            resources: Vec::new(),
            imports: Vec::new(),
            group_shared: BTreeMap::new(),
            first_model: 0,
            stages: Stages::ALL,
            trace: None,
        }
    }

    pub fn group_shared_bytes(&self) -> u32 {
        self.group_shared.values().fold(0, |sum, &bytes| sum.saturating_add(bytes))
    }

    /// Adds an operation that only `stages` have, from shader model 6.`minor` on.
    pub fn narrow(&mut self, stages: Stages, minor: u8) {
        self.stages = self.stages.and(stages);
        self.first_model = self.first_model.max(minor);
    }

    /// Adds what a function that this one calls needs.
    pub fn include(&mut self, callee: &Self) {
        self.flags |= callee.flags;
        self.group_shared.extend(&callee.group_shared);
        self.narrow(callee.stages, callee.first_model);
    }
}

#[derive(Debug)]
pub struct Entry {
    pub function: FunctionFacts,
    pub span: Span,
    pub stage: Stage,
    pub inputs: Signature,
    pub outputs: Signature,
    /// Patch constants, or a mesh shader's outputs for each primitive.
    pub patch: Signature,
    pub state: StageState,
    pub dependencies: Dependencies,
    /// Serialised.
    pub root_signature: Option<Vec<u8>>,
}

/// The settings of all stages, with DXIL's numbers for enumerations. What a stage lacks is 0.
#[derive(Debug, Default, Clone)]
pub struct StageState {
    pub threads: [u32; 3],
    /// The least, the most (0 unless it is a range) and the preferred.
    pub wave_size: [u32; 3],
    pub group_shared_limit: Option<u32>,
    pub has_early_depth_stencil: bool,
    pub input_primitive: u32,
    /// Of a geometry or mesh shader, each with its own enumeration.
    pub output_topology: u32,
    pub stream_mask: u32,
    pub instances: u32,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_output: u32,
    pub max_tess_factor: f32,
    pub patch_constant_function: Option<FunctionFacts>,
    /// Of a ray, a callable shader's parameter, or what an amplification shader passes to mesh shaders.
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    pub node: Option<NodeState>,
}

/// A work-graph node, with the layout of the records of `source.input` and of each of `source.outputs`.
#[derive(Debug, Clone)]
pub struct NodeState {
    pub source: hlslc_ir::Node,
    pub input: Option<NodeRecord>,
    pub outputs: Vec<NodeRecord>,
}

#[derive(Debug, Clone, Copy)]
pub struct NodeRecord {
    /// With DXIL's bits.
    pub flags: u32,
    /// 0 for an empty record.
    pub size: u32,
    pub alignment: u32,
    /// The offset, [`component_type`] and component count of its `SV_DispatchGrid`.
    pub dispatch_grid: Option<[u32; 3]>,
}

/// A set of a signature's components, numbered four to a register.
pub type Components = u128;

/// Which outputs each input can affect. Each table has an entry for each of its inputs' `Signature::scalars`.
#[derive(Debug, Default, Clone)]
pub struct Dependencies {
    /// By stream.
    pub view_id_to_outputs: [Components; 4],
    pub view_id_to_patch: Components,
    /// By stream.
    pub inputs_to_outputs: [Vec<Components>; 4],
    /// Of a hull or mesh shader.
    pub inputs_to_patch: Vec<Components>,
    /// Of a domain shader.
    pub patch_to_outputs: Vec<Components>,
}
