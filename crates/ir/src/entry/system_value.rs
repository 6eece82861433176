//! The table of system values: where each may appear, what it means there, and what type it has.
//!
//! A *signature point* is one side of one stage, such as the inputs of a pixel shader. A value's *role* there says how
//! it is passed: `SV_Position` is an ordinary attribute among a vertex shader's inputs, and a system value among its
//! outputs. A point that a row does not name refuses the value. The validator and both back ends read this table.

use crate::Scalar;

macro_rules! signature_points {
    ($($(#[$attribute:meta])* $point:ident $description:literal;)*) => {
        /// A place where values enter or leave a stage.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub enum SignaturePoint { $($(#[$attribute])* $point),* }

        impl SignaturePoint {
            pub fn description(self) -> &'static str {
                match self { $(Self::$point => $description),* }
            }
        }
    };
}

signature_points! {
    #[default]
    VertexIn "a vertex shader's input";
    VertexOut "a vertex shader's output";
    /// A parameter other than the patch.
    HullIn "a hull shader's input";
    HullPointIn "a hull shader's input control point";
    HullPointOut "a hull shader's output control point";
    /// A parameter other than a patch.
    PatchConstantIn "a patch-constant function's input";
    PatchConstantOut "a patch constant";
    /// A parameter other than the patch.
    DomainIn "a domain shader's input";
    DomainPointIn "a domain shader's control point";
    DomainOut "a domain shader's output";
    /// A parameter other than the primitive.
    GeometryIn "a geometry shader's input";
    GeometryVertexIn "a geometry shader's input vertex";
    GeometryOut "a geometry shader's output";
    PixelIn "a pixel shader's input";
    PixelOut "a pixel shader's output";
    /// Also of a broadcasting node.
    ComputeIn "a compute or amplification shader's input";
    CoalescingIn "a coalescing node's input";
    ThreadIn "a thread node's input";
    MeshIn "a mesh shader's input";
    MeshVertexOut "a mesh shader's vertex";
    MeshPrimitiveOut "a mesh shader's primitive";
}

use SignaturePoint::*;

/// The points that a vertex passes on its way from a vertex shader to a pixel shader.
const VERTICES: &[SignaturePoint] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn];

/// The points whose values never reach the rasteriser.
const UNRASTERIZED: &[SignaturePoint] = &[VertexIn, PatchConstantOut, DomainIn];

impl SignaturePoint {
    pub fn is_output(self) -> bool {
        matches!(self, VertexOut | HullPointOut | PatchConstantOut | DomainOut | GeometryOut | PixelOut)
            || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }

    /// Whether values here are on their way to or from the rasteriser, and so have an interpolation mode.
    pub fn is_interpolated(self) -> bool {
        VERTICES.contains(&self) || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }

    /// Whether the pipeline supplies all values here, so that a shader may ask for one any number of times.
    pub fn is_supplied(self) -> bool {
        !self.is_output() && self.role(None).is_none()
    }

    /// What a system value, or with `None` a semantic of the author's, is here. `None` if it is not allowed.
    pub fn role(self, value: Option<SystemValue>) -> Option<Role> {
        match value {
            Some(value) => value.rules().roles.iter().find(|(_, points)| points.contains(&self)).map(|&(role, _)| role),
            None => (self.is_interpolated() || UNRASTERIZED.contains(&self)).then_some(Role::Arbitrary),
        }
    }
}

/// How a value takes part in the signature of its stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It means nothing to the pipeline here, whatever its name.
    Arbitrary,
    System,
    /// The pipeline supplies it when the stage before does not, so Direct3D packs it last in its row.
    Generated,
    ClipCull,
    TessFactor,
    Target,
    /// Listed, but has no register.
    NotPacked,
    /// Listed without a register, and read with an operation of its own.
    Shadow,
    /// Not listed, and read with an operation of its own.
    Unlisted,
}

/// The types that a system value may have. None has more than 32 bits in a component.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SystemType {
    /// One integer or bool.
    Integer,
    /// Up to three of those.
    Coordinates,
    /// At least and at most this many floats in a vector.
    Floats(u32, u32),
    Color,
}

impl SystemType {
    pub fn description(self) -> &'static str {
        match self {
            Self::Integer => "a scalar integer of at most 32 bits",
            Self::Coordinates => "one to three integers of at most 32 bits",
            Self::Floats(1, 1) => "a scalar float",
            Self::Floats(3, 3) => "a vector of three floats",
            Self::Floats(4, 4) => "a vector of four floats",
            Self::Floats(..) => "made of floats of at most 32 bits",
            Self::Color => "made of scalars of at most 32 bits",
        }
    }

    pub fn admits(self, scalar: Scalar, components: u32) -> bool {
        let has_shape = match self {
            Self::Integer => !scalar.is_float() && components == 1,
            Self::Coordinates => !scalar.is_float() && components <= 3,
            Self::Floats(least, most) => scalar.is_float() && (least..=most).contains(&components),
            Self::Color => true,
        };
        has_shape && scalar.bits() <= 32
    }
}

/// One row of the table.
pub struct SystemValueRules {
    pub ty: SystemType,
    pub highest_index: u32,
    /// The N of the shader model 6.N that brought it in.
    pub least_model: u8,
    roles: &'static [(Role, &'static [SignaturePoint])],
}

macro_rules! system_values {
    ($($value:ident $ty:expr, $highest_index:expr, $least_model:literal, $($role:ident $points:expr),+;)*) => {
        /// A semantic that starts with `SV_`. They are in the order of DXIL's numbers, which start at 1.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum SystemValue { $($value),* }

        impl SystemValue {
            pub const ALL: &[Self] = &[$(Self::$value),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$value => concat!("SV_", stringify!($value))),* }
            }

            pub fn rules(self) -> &'static SystemValueRules {
                use SystemType::*;
                const ANY: u32 = u32::MAX;
                static TABLE: &[SystemValueRules] = &[$(SystemValueRules {
                    ty: $ty,
                    highest_index: $highest_index,
                    least_model: $least_model,
                    roles: &[$((Role::$role, $points)),+],
                }),*];
                &TABLE[self as usize]
            }
        }
    };
}

system_values! {
    // name                type          index model  its role at each point that allows it
    VertexID               Integer,      0,    0,     System &[VertexIn];
    InstanceID             Integer,      0,    0,     System &[VertexIn], Arbitrary VERTICES;
    Position               Floats(4, 4), 0,    0,     System VERTICES, System &[MeshVertexOut], Arbitrary UNRASTERIZED;
    RenderTargetArrayIndex Integer,      0,    0,     System VERTICES, System &[MeshPrimitiveOut], Arbitrary UNRASTERIZED;
    ViewportArrayIndex     Integer,      0,    0,     System VERTICES, System &[MeshPrimitiveOut], Arbitrary UNRASTERIZED;
    ClipDistance           Floats(1, 4), ANY,  0,     ClipCull VERTICES, ClipCull &[MeshVertexOut], Arbitrary UNRASTERIZED;
    CullDistance           Floats(1, 4), ANY,  0,     ClipCull VERTICES, ClipCull &[MeshVertexOut], Arbitrary UNRASTERIZED;
    OutputControlPointID   Integer,      0,    0,     Unlisted &[HullIn];
    DomainLocation         Floats(1, 3), 0,    0,     Unlisted &[DomainIn];
    PrimitiveID            Integer,      0,    0,     Unlisted &[HullIn, PatchConstantIn, DomainIn], Shadow &[GeometryIn],
                                                      Generated &[GeometryOut, PixelIn], System &[MeshPrimitiveOut];
    GSInstanceID           Integer,      0,    0,     Unlisted &[GeometryIn];
    SampleIndex            Integer,      0,    0,     Shadow &[PixelIn];
    IsFrontFace            Integer,      0,    0,     Generated &[GeometryOut, PixelIn];
    Coverage               Integer,      0,    0,     Unlisted &[PixelIn], NotPacked &[PixelOut];
    InnerCoverage          Integer,      0,    0,     Unlisted &[PixelIn];
    Target                 Color,        7,    0,     Target &[PixelOut];
    Depth                  Floats(1, 1), 0,    0,     NotPacked &[PixelOut];
    DepthLessEqual         Floats(1, 1), 0,    0,     NotPacked &[PixelOut];
    DepthGreaterEqual      Floats(1, 1), 0,    0,     NotPacked &[PixelOut];
    StencilRef             Integer,      0,    0,     NotPacked &[PixelOut];
    DispatchThreadID       Coordinates,  0,    0,     Unlisted &[ComputeIn, MeshIn];
    GroupID                Coordinates,  0,    0,     Unlisted &[ComputeIn, MeshIn];
    GroupIndex             Integer,      0,    0,     Unlisted &[ComputeIn, CoalescingIn, MeshIn];
    GroupThreadID          Coordinates,  0,    0,     Unlisted &[ComputeIn, CoalescingIn, MeshIn];
    TessFactor             Floats(1, 4), 3,    0,     TessFactor &[PatchConstantOut, DomainIn];
    InsideTessFactor       Floats(1, 2), 1,    0,     TessFactor &[PatchConstantOut, DomainIn];
    ViewID                 Integer,      0,    1,     Unlisted &[VertexIn, HullIn, PatchConstantIn, DomainIn, GeometryIn],
                                                      Unlisted &[PixelIn, MeshIn];
    Barycentrics           Floats(3, 3), 1,    1,     NotPacked &[PixelIn];
    ShadingRate            Integer,      0,    4,     System VERTICES, System &[MeshPrimitiveOut];
    CullPrimitive          Integer,      0,    0,     Unlisted &[PixelIn], NotPacked &[MeshPrimitiveOut];
    StartVertexLocation    Integer,      0,    8,     Unlisted &[VertexIn];
    StartInstanceLocation  Integer,      0,    8,     Unlisted &[VertexIn];
}

impl SystemValue {
    /// Semantics ignore letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        if !Self::is_reserved(name) {
            return None;
        }
        Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
    }

    /// Whether a semantic is spelt like a system value.
    pub fn is_reserved(name: &str) -> bool {
        name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
    }
}
