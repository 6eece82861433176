//! Where each system value may appear, and with what type.

use hlslc_ir::{Scalar, SystemValue, Type, TypeId, Types};

macro_rules! roles {
    ($($role:ident $description:literal;)*) => {
        /// One end of the connection between two stages.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Role { $($role),* }

        impl Role {
            pub fn description(self) -> &'static str {
                match self { $(Self::$role => $description),* }
            }
        }
    };
}

roles! {
    VertexIn "a vertex shader's input";
    VertexOut "a vertex shader's output";
    HullIn "a hull shader's input";
    HullPointIn "a hull shader's input control point";
    HullPointOut "a hull shader's output control point";
    PatchIn "a patch-constant function's input";
    PatchOut "a patch constant";
    DomainIn "a domain shader's input";
    DomainPointIn "a domain shader's control point";
    DomainOut "a domain shader's output";
    GeometryIn "a geometry shader's input";
    GeometryVertexIn "a geometry shader's input vertex";
    GeometryOut "a geometry shader's output";
    PixelIn "a pixel shader's input";
    PixelOut "a pixel shader's output";
    ComputeIn "a compute or amplification shader's input";
    CoalescingIn "a coalescing node's input";
    ThreadIn "a thread node's input";
    MeshIn "a mesh shader's input";
    MeshVertexOut "a mesh shader's vertex";
    MeshPrimitiveOut "a mesh shader's primitive";
}

impl Role {
    pub fn is_output(self) -> bool {
        use Role::*;
        matches!(
            self,
            VertexOut | HullPointOut | PatchOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut | MeshPrimitiveOut
        )
    }

    /// Whether a semantic that is not a system value may appear.
    pub fn takes_user_values(self) -> bool {
        use Role::*;
        !matches!(self, HullIn | PatchIn | GeometryIn | PixelOut | ComputeIn | CoalescingIn | ThreadIn | MeshIn)
    }
}

/// The types that a system value may have.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// One integer of up to 32 bits, or a bool.
    Index,
    /// Up to three such integers.
    Position,
    /// Floats of up to 32 bits: at least and at most this many in a vector.
    Floats(u32, u32),
    Color,
}

impl Form {
    pub fn description(self) -> &'static str {
        match self {
            Self::Index => "a scalar integer of at most 32 bits",
            Self::Position => "one to three integers of at most 32 bits",
            Self::Floats(1, 1) => "a scalar float",
            Self::Floats(3, 3) => "a vector of three floats",
            Self::Floats(4, 4) => "a vector of four floats",
            Self::Floats(..) => "made of floats of at most 32 bits",
            Self::Color => "made of scalars of at most 32 bits",
        }
    }

    /// `ty` is not an array.
    pub fn admits(self, types: &Types, ty: TypeId) -> bool {
        let (scalar, count): (Scalar, u32) = match types[ty] {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, count) => (scalar, count.into()),
            Type::Matrix { scalar, columns, .. } => (scalar, columns.into()),
            _ => return false,
        };
        scalar.bits() <= 32
            && match self {
                Self::Index => !scalar.is_float() && count == 1,
                Self::Position => !scalar.is_float() && count <= 3,
                Self::Floats(least, most) => scalar.is_float() && (least..=most).contains(&count),
                Self::Color => true,
            }
    }
}

pub struct Rules {
    /// Where it has its meaning.
    pub roles: &'static [Role],
    /// Where it is a user value that happens to have this name.
    pub plain_roles: &'static [Role],
    pub form: Form,
    pub highest_index: u32,
    /// The shader model 6.`minor` that brought it in.
    pub minor: u8,
}

pub fn rules(value: SystemValue) -> Rules {
    use {Form::*, Role::*, SystemValue as Value};
    macro_rules! between_stages {
        ($($more:ident),*) => {
            &[
                VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn,
                $($more),*
            ]
        };
    }
    const UNRASTERIZED: &[Role] = &[VertexIn, PatchOut, DomainIn];
    let (roles, plain_roles, form, highest_index, minor): (&[Role], &[Role], _, _, _) = match value {
        Value::VertexID => (&[VertexIn], &[], Index, 0, 0),
        Value::InstanceID => (&[VertexIn], between_stages!(), Index, 0, 0),
        Value::StartVertexLocation | Value::StartInstanceLocation => (&[VertexIn], &[], Index, 0, 8),
        Value::Position => (between_stages!(MeshVertexOut), UNRASTERIZED, Floats(4, 4), 0, 0),
        Value::RenderTargetArrayIndex | Value::ViewportArrayIndex => {
            (between_stages!(MeshPrimitiveOut), UNRASTERIZED, Index, 0, 0)
        }
        Value::ClipDistance | Value::CullDistance => {
            (between_stages!(MeshVertexOut), UNRASTERIZED, Floats(1, 4), u32::MAX, 0)
        }
        Value::ShadingRate => (between_stages!(MeshPrimitiveOut), &[], Index, 0, 4),
        Value::OutputControlPointID => (&[HullIn], &[], Index, 0, 0),
        Value::DomainLocation => (&[DomainIn], &[], Floats(1, 3), 0, 0),
        Value::TessFactor => (&[PatchOut, DomainIn], &[], Floats(1, 4), 3, 0),
        Value::InsideTessFactor => (&[PatchOut, DomainIn], &[], Floats(1, 2), 1, 0),
        Value::PrimitiveID => {
            (&[PatchIn, HullIn, DomainIn, GeometryIn, GeometryOut, PixelIn, MeshPrimitiveOut], &[], Index, 0, 0)
        }
        Value::GSInstanceID => (&[GeometryIn], &[], Index, 0, 0),
        Value::SampleIndex | Value::InnerCoverage => (&[PixelIn], &[], Index, 0, 0),
        Value::IsFrontFace => (&[GeometryOut, PixelIn], &[], Index, 0, 0),
        Value::Coverage => (&[PixelIn, PixelOut], &[], Index, 0, 0),
        Value::Barycentrics => (&[PixelIn], &[], Floats(3, 3), 1, 1),
        Value::Target => (&[PixelOut], &[], Color, 7, 0),
        Value::Depth | Value::DepthLessEqual | Value::DepthGreaterEqual => (&[PixelOut], &[], Floats(1, 1), 0, 0),
        Value::StencilRef => (&[PixelOut], &[], Index, 0, 0),
        Value::DispatchThreadID | Value::GroupID => (&[ComputeIn, MeshIn], &[], Position, 0, 0),
        Value::GroupThreadID => (&[ComputeIn, CoalescingIn, MeshIn], &[], Position, 0, 0),
        Value::GroupIndex => (&[ComputeIn, CoalescingIn, MeshIn], &[], Index, 0, 0),
        Value::ViewID => (&[VertexIn, PatchIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn], &[], Index, 0, 1),
        Value::CullPrimitive => (&[PixelIn, MeshPrimitiveOut], &[], Index, 0, 0),
    };
    Rules { roles, plain_roles, form, highest_index, minor }
}
