//! Entry points and the values that cross between stages.

use crate::{FunctionId, GlobalId};
use hlslc_source::{Span, Symbol};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Node,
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
    /// A SPIR-V execution mode without operands, by number.
    Spirv(u32),
}

#[derive(Debug, Clone)]
pub struct StageVariable {
    /// As written, without its index.
    pub semantic: Symbol,
    pub semantic_index: u32,
    pub system_value: Option<SystemValue>,
    pub interpolation: Interpolation,
    pub is_precise: bool,
    /// `[[vk::location]]`.
    pub location: Option<u32>,
    /// `[[vk::index]]`.
    pub blend_index: Option<u32>,
    /// The text of `[[vk::builtin]]`.
    pub vulkan_builtin: Option<Symbol>,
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
