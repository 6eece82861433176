//! Entry points and the values that cross between stages.

mod library;
mod node;
mod spirv;

pub use library::*;
pub use node::*;
pub use spirv::*;

use crate::{Function, FunctionId, GlobalId, Module, Op};
use hlslc_source::{Diagnostic, Interner, Span, Symbol};
use rustc_hash::FxHashMap;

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
    pub modes: Vec<Mode>,
    /// The text of `[RootSignature]`.
    pub root_signature: Option<(Symbol, Span)>,
    /// A hull shader's patch-constant phase, on DXIL. Like `function`, it takes and returns nothing, and the
    /// two share `inputs` and `outputs`. On SPIR-V the phase is the end of `function`.
    pub patch_function: Option<FunctionId>,
    /// The incoming [`Storage::Ray`](crate::Storage::Ray) globals in the order of their parameters, or the
    /// `MeshPayload` and `PrimitiveIndices` globals.
    pub payloads: Vec<GlobalId>,
    pub restrictions: Restrictions,
    /// The name that Direct3D's linker knows it by: mangled for a ray-tracing shader, and otherwise `name`.
    pub link_name: Symbol,
    pub node: Option<Box<Node>>,
    pub spirv: SpirvNeeds,
}

/// Errors that count only if the instruction that they blame, known by its op and span, survives optimisation.
///
/// Engines share functions between stages and rely on that: a vertex shader may call one that samples a texture, as
/// long as it ignores the result.
pub type Restrictions = FxHashMap<(Op, Span), Diagnostic>;

impl Module {
    /// Reports the [`Restrictions`] that the optimised module still breaks, and tells whether there are none.
    pub fn check_restrictions(&self, diagnostics: &mut Vec<Diagnostic>) -> bool {
        let entries = self.entry_points.iter().flat_map(|entry| {
            [entry.function].into_iter().chain(entry.patch_function).map(|function| (function, &entry.restrictions))
        });
        let exports = self.exports.iter().map(|export| (export.function, &export.restrictions));
        let mut found: Vec<&Diagnostic> = Vec::new();
        for (function, restrictions) in entries.chain(exports).filter(|(_, restrictions)| !restrictions.is_empty()) {
            let function = &self.functions[function];
            let mut regions = vec![Function::BODY];
            while let Some(region) = regions.pop() {
                for &id in &function.regions[region].insts {
                    let inst = &function.insts[id];
                    if inst.op == Op::Control {
                        regions.extend(function.construct(id).kind.regions());
                    }
                    found.extend(restrictions.get(&(inst.op, inst.span)));
                }
            }
        }
        found.sort_by_key(|diagnostic| diagnostic.span.start());
        found.dedup();
        diagnostics.extend(found.iter().copied().cloned());
        found.is_empty()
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
    /// Of a geometry shader.
    Instances(u32),
    /// How many streams a geometry shader has.
    Streams(u32),
    /// A SPIR-V execution mode without operands, by number.
    Spirv(u32),
}

#[derive(Debug, Clone, Default)]
pub struct StageVariable {
    /// As written, without its index.
    pub semantic: Symbol,
    pub semantic_index: u32,
    /// The author wrote the index, or it follows from an enclosing struct's semantic.
    pub shows_index: bool,
    /// Absent also where the stage gives an `SV_` name no meaning, as with a vertex input's `SV_Position`.
    pub system_value: Option<SystemValue>,
    pub rate: Rate,
    /// In an array of structs, the variable of the same field in the first element, unless this is that.
    pub continues: Option<GlobalId>,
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
    /// A variable that has a `BuiltIn` among these has no semantic and takes no location.
    pub decorations: Vec<SpirvDecoration>,
}

impl StageVariable {
    /// The semantic as reflection shows it.
    pub fn spelling(&self, names: &Interner) -> String {
        let name = names.name(self.semantic);
        if self.shows_index { format!("{name}{}", self.semantic_index) } else { name.into() }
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

macro_rules! system_values {
    ($($value:ident)*) => {
        /// A semantic that starts with `SV_`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum SystemValue { $($value),* }

        impl SystemValue {
            pub const ALL: &[Self] = &[$(Self::$value),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$value => concat!("SV_", stringify!($value))),* }
            }
        }
    };
}

system_values! {
    VertexID InstanceID StartVertexLocation StartInstanceLocation Position RenderTargetArrayIndex
    ViewportArrayIndex ClipDistance CullDistance OutputControlPointID DomainLocation PrimitiveID GSInstanceID
    SampleIndex IsFrontFace Coverage InnerCoverage Target Depth DepthLessEqual DepthGreaterEqual StencilRef
    DispatchThreadID GroupID GroupIndex GroupThreadID TessFactor InsideTessFactor ViewID Barycentrics
    ShadingRate CullPrimitive
}

impl SystemValue {
    /// Semantics ignore letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
    }
}
