//! Entry points and the values that cross between stages.

mod library;
mod node;
mod spirv;
mod system_value;

pub use library::*;
pub use node::*;
pub use spirv::*;
pub use system_value::*;

use crate::{FunctionId, GlobalId, Module, Storage, TypeId};
use hlslc_source::{Interner, Span, Symbol};

macro_rules! stages {
    ($($stage:ident $name:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Stage { $($stage),* }

        impl Stage {
            pub const ALL: &[Self] = &[$(Self::$stage),*];

            /// As `[shader]` spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$stage => $name),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$stage),)* _ => None }
            }
        }
    };
}

stages! {
    Vertex "vertex" Hull "hull" Domain "domain" Geometry "geometry" Pixel "pixel" Compute "compute"
    Amplification "amplification" Mesh "mesh" RayGeneration "raygeneration" Intersection "intersection"
    AnyHit "anyhit" ClosestHit "closesthit" Miss "miss" Callable "callable" Node "node"
}

impl Stage {
    /// Whether its threads run in groups that can share memory.
    pub fn has_group(self) -> bool {
        matches!(self, Self::Compute | Self::Mesh | Self::Amplification | Self::Node)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    pub major: u8,
    pub minor: u8,
}

/// What `-T` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Profile {
    /// Absent for a library.
    pub stage: Option<Stage>,
    pub model: ShaderModel,
}

impl Profile {
    /// The minor version that stands for the `x` of `lib_6_x`.
    pub const OFFLINE_MINOR: u8 = 15;

    /// Whether the output is only for a linker, and never for a driver.
    pub fn is_offline(self) -> bool {
        self.model.minor == Self::OFFLINE_MINOR
    }
}

#[derive(Debug, Clone)]
pub struct EntryPoint {
    pub name: Symbol,
    pub span: Span,
    pub stage: Stage,
    /// Takes and returns nothing: it initialises statics, loads the inputs, calls the author's function
    /// and stores the outputs.
    pub function: FunctionId,
    /// In declaration order, unused ones too. Structs are flattened, so each is a scalar, vector or
    /// matrix, or an array of those.
    pub inputs: Vec<GlobalId>,
    /// Likewise, with the return value's parts first.
    pub outputs: Vec<GlobalId>,
    pub modes: Modes,
    /// The text of `[RootSignature]`.
    pub root_signature: Option<(Symbol, Span)>,
    /// A hull shader's patch-constant phase. Like `function`, it takes and returns nothing, and the two share
    /// `inputs` and `outputs`. For Vulkan, the interface's conventions make it the end of `function`.
    pub patch_function: Option<FunctionId>,
    /// The incoming [`Storage::Ray`](crate::Storage::Ray) globals in the order of their parameters, or the
    /// `MeshPayload` and `PrimitiveIndices` globals.
    pub payloads: Vec<GlobalId>,
    /// The name that Direct3D's linker knows it by: mangled for a ray-tracing shader, and otherwise `name`.
    pub link_name: Symbol,
    pub node: Option<Box<Node>>,
    pub spirv: SpirvNeeds,
}

impl EntryPoint {
    /// An entry point without inputs, outputs or settings.
    pub fn new(name: Symbol, span: Span, stage: Stage, function: FunctionId) -> Self {
        Self {
            name,
            span,
            stage,
            function,
            inputs: Vec::new(),
            outputs: Vec::new(),
            modes: Modes::default(),
            root_signature: None,
            patch_function: None,
            payloads: Vec::new(),
            link_name: name,
            node: None,
            spirv: SpirvNeeds::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    PowerOfTwo,
    FractionalOdd,
    FractionalEven,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topology {
    Point,
    Line,
    Triangle,
    /// Only a geometry shader's input, as is the next.
    LineAdjacent,
    TriangleAdjacent,
    /// Only a hull shader's output, as is the next.
    TriangleClockwise,
    TriangleCounterclockwise,
}

/// A setting that an attribute of an entry point makes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    ThreadGroupSize([u32; 3]),
    WaveSize {
        min: u32,
        max: Option<u32>,
        preferred: Option<u32>,
    },
    /// How many bytes of groupshared memory the shader may have, in place of the usual limit.
    GroupSharedLimit(u32),
    EarlyDepthStencil,
    WaveOpsIncludeHelperLanes,
    MaximalReconvergence,
    QuadDerivatives,
    Domain(Domain),
    Partitioning(Partitioning),
    MaxTessFactor(f32),
    /// Of the patch that a hull, domain or geometry shader takes.
    InputControlPoints(u32),
    /// Of a geometry shader.
    InputTopology(Topology),
    /// Of a hull, geometry or mesh shader.
    OutputTopology(Topology),
    /// A hull shader's control points, or the most vertices of a geometry or mesh shader.
    OutputVertices(u32),
    /// The most that a mesh shader makes.
    OutputPrimitives(u32),
    /// A mesh shader has an `indices` parameter.
    OutputIndices,
    /// Of a geometry shader.
    Instances(u32),
    /// How many streams a geometry shader has.
    Streams(u32),
    /// A SPIR-V execution mode without operands, by number.
    Spirv(u32),
}

/// An entry point's settings, and what in the source made each.
#[derive(Debug, Clone, Default)]
pub struct Modes {
    modes: Vec<Mode>,
    spans: Vec<Span>,
}

impl Modes {
    /// Several parameters may imply one mode, which is kept once.
    pub fn insert(&mut self, mode: Mode, span: Span) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
            self.spans.push(span);
        }
    }

    pub fn with_spans(&self) -> impl Iterator<Item = (Mode, Span)> {
        self.modes.iter().copied().zip(self.spans.iter().copied())
    }

    pub fn thread_group_size(&self) -> Option<[u32; 3]> {
        self.iter().find_map(|&mode| if let Mode::ThreadGroupSize(size) = mode { Some(size) } else { None })
    }
}

impl std::ops::Deref for Modes {
    type Target = [Mode];

    fn deref(&self) -> &[Mode] {
        &self.modes
    }
}

impl<'a> IntoIterator for &'a Modes {
    type Item = &'a Mode;
    type IntoIter = std::slice::Iter<'a, Mode>;

    fn into_iter(self) -> Self::IntoIter {
        self.modes.iter()
    }
}

#[derive(Debug, Clone, Default)]
pub struct StageVariable {
    pub point: SignaturePoint,
    /// As written, without its index.
    pub semantic: Symbol,
    pub semantic_index: u32,
    pub semantic_span: Span,
    /// Its semantic is an enclosing struct's, and its index comes after those of the variable before it.
    pub follows_previous: bool,
    /// The author wrote the index, or it follows from an enclosing struct's semantic.
    pub shows_index: bool,
    /// Absent also where the stage gives an `SV_` name no meaning, as with a vertex input's `SV_Position`.
    pub system_value: Option<SystemValue>,
    pub rate: Rate,
    /// In an array of structs, the variable of the same field in the first element, unless this is that.
    pub continues: Option<GlobalId>,
    /// A patch-constant function looks for it among the hull shader's control points, which do not have it.
    pub is_unmatched: bool,
    /// Of a geometry shader's output.
    pub stream: u32,
    pub interpolation: Interpolation,
    pub is_precise: bool,
    /// `[[vk::location]]`.
    pub location: Option<u32>,
    /// `[[vk::index]]`.
    pub blend_index: Option<u32>,
    /// The text of `[[vk::builtin]]`.
    pub vulkan_builtin: Option<Symbol>,
    /// Of the attribute that names it.
    pub vulkan_builtin_span: Span,
    /// A variable that has a `BuiltIn` among these has no semantic and takes no location.
    pub decorations: Vec<SpirvDecoration>,
}

impl StageVariable {
    /// The semantic as reflection shows it.
    pub fn spelling(&self, names: &Interner) -> String {
        let name = names.name(self.semantic);
        if self.shows_index { format!("{name}{}", self.semantic_index) } else { name.into() }
    }

    /// Whether an attribute makes it one of Vulkan's built-ins, so that it needs no semantic.
    pub fn is_vulkan_builtin(&self) -> bool {
        self.vulkan_builtin.is_some() || self.decorations.iter().any(|it| it.number == SpirvDecoration::BUILT_IN)
    }

    /// Whether its global is an array with an element for each vertex or primitive.
    pub fn is_arrayed(&self) -> bool {
        matches!(self.rate, Rate::PerVertex | Rate::PerPrimitive)
    }
}

impl Module {
    /// Of one of an entry point's inputs or outputs.
    pub fn stage_variable(&self, global: GlobalId) -> &StageVariable {
        match &self.globals[global].storage {
            Storage::Input(variable) | Storage::Output(variable) => variable,
            other => unreachable!("{other:?} is not a stage variable"),
        }
    }

    /// The type of an input or an output for one vertex or primitive.
    pub fn stage_type(&self, global: GlobalId) -> TypeId {
        let ty = self.globals[global].ty;
        if self.stage_variable(global).is_arrayed() { self.types.element(ty, 0) } else { ty }
    }
}

/// How many values a stage variable has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Rate {
    #[default]
    Single,
    /// The global's type is an array with an element for each vertex or control point. A hull shader
    /// stores only to the element of its own `SV_OutputControlPointID`.
    PerVertex,
    /// Likewise, for each primitive of a mesh shader.
    PerPrimitive,
    /// A patch constant.
    PerPatch,
}

bitflags::bitflags! {
    /// The modifiers as written.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Interpolation: u8 {
        const LINEAR = 1;
        const FLAT = 2;
        const NO_PERSPECTIVE = 4;
        const CENTROID = 8;
        const SAMPLE = 16;
    }
}
