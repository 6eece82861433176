//! What each system value means at each place where stages meet.

use hlslc_ir::SystemValue;

/// A place where values enter or leave a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignaturePoint {
    VertexIn,
    VertexOut,
    /// Arguments of a hull shader or its patch constant function, other than patches.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchConstantOut,
    /// Arguments of a domain shader, other than its patch.
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    /// Arguments of a geometry shader, other than its primitive.
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// Also of amplification and node shaders.
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

/// How a value takes part in its signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It means nothing to the pipeline here, whatever its name.
    Arbitrary,
    System,
    /// The pipeline supplies it when the stage before does not, so it is packed last in its row.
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

impl SignaturePoint {
    /// Whether values here are on their way to or from the rasteriser, and so have an interpolation mode.
    pub(super) fn is_interpolated(self) -> bool {
        self.carries_vertices() || self == Self::MeshPrimitiveOut
    }

    fn carries_vertices(self) -> bool {
        use SignaturePoint::*;
        matches!(
            self,
            VertexOut
                | HullPointIn
                | HullPointOut
                | DomainPointIn
                | DomainOut
                | GeometryVertexIn
                | GeometryOut
                | PixelIn
                | MeshVertexOut
        )
    }

    /// `None` if the semantic is not allowed here.
    pub fn role(self, value: Option<SystemValue>) -> Option<Role> {
        use {SignaturePoint::*, SystemValue as V};
        let is_patch_constant = matches!(self, PatchConstantOut | DomainIn);
        let is_plain = self == VertexIn || is_patch_constant;
        let is_classic_vertex = self.carries_vertices() && self != MeshVertexOut;
        let Some(value) = value else { return (is_plain || self.is_interpolated()).then_some(Role::Arbitrary) };
        Some(match (value, self) {
            (V::VertexID | V::InstanceID, VertexIn) => Role::System,
            (V::InstanceID, _) if is_classic_vertex => Role::Arbitrary,
            (
                V::Position | V::RenderTargetArrayIndex | V::ViewportArrayIndex | V::ClipDistance | V::CullDistance,
                _,
            ) if is_plain => Role::Arbitrary,
            (V::Position, _) if self.carries_vertices() => Role::System,
            (V::ClipDistance | V::CullDistance, _) if self.carries_vertices() => Role::ClipCull,
            (V::RenderTargetArrayIndex | V::ViewportArrayIndex | V::ShadingRate, _)
                if is_classic_vertex || self == MeshPrimitiveOut =>
            {
                Role::System
            }
            (V::PrimitiveID, MeshPrimitiveOut) => Role::System,
            (V::PrimitiveID | V::IsFrontFace, GeometryOut | PixelIn) => Role::Generated,
            (V::PrimitiveID, GeometryIn) | (V::SampleIndex, PixelIn) => Role::Shadow,
            (V::Target, PixelOut) => Role::Target,
            (V::TessFactor | V::InsideTessFactor, _) if is_patch_constant => Role::TessFactor,
            (V::Coverage | V::Depth | V::DepthLessEqual | V::DepthGreaterEqual | V::StencilRef, PixelOut)
            | (V::Barycentrics, PixelIn)
            | (V::CullPrimitive, MeshPrimitiveOut) => Role::NotPacked,
            (V::PrimitiveID, HullIn | DomainIn)
            | (V::OutputControlPointID, HullIn)
            | (V::DomainLocation, DomainIn)
            | (V::GSInstanceID, GeometryIn)
            | (V::Coverage | V::InnerCoverage | V::CullPrimitive, PixelIn)
            | (V::DispatchThreadID | V::GroupID | V::GroupIndex | V::GroupThreadID, ComputeIn | MeshIn)
            | (V::ViewID, VertexIn | HullIn | DomainIn | GeometryIn | PixelIn | MeshIn)
            | (V::StartVertexLocation | V::StartInstanceLocation, VertexIn) => Role::Unlisted,
            _ => return None,
        })
    }
}

/// The minor version of shader model 6 that brought `value`.
pub(super) fn first_model(value: SystemValue) -> u8 {
    match value {
        SystemValue::ViewID | SystemValue::Barycentrics => 1,
        SystemValue::ShadingRate => 4,
        SystemValue::StartVertexLocation | SystemValue::StartInstanceLocation => 8,
        _ => 0,
    }
}

/// DXIL's number for a system value, in metadata and in `PSV0`.
pub fn semantic_kind(value: Option<SystemValue>) -> u8 {
    use SystemValue::*;
    #[rustfmt::skip]
    const KINDS: [SystemValue; 32] = [
        VertexID, InstanceID, Position, RenderTargetArrayIndex, ViewportArrayIndex, ClipDistance, CullDistance,
        OutputControlPointID, DomainLocation, PrimitiveID, GSInstanceID, SampleIndex, IsFrontFace, Coverage,
        InnerCoverage, Target, Depth, DepthLessEqual, DepthGreaterEqual, StencilRef, DispatchThreadID, GroupID,
        GroupIndex, GroupThreadID, TessFactor, InsideTessFactor, ViewID, Barycentrics, ShadingRate, CullPrimitive,
        StartVertexLocation, StartInstanceLocation,
    ];
    KINDS.iter().position(|&kind| Some(kind) == value).map_or(0, |index| index as u8 + 1)
}
