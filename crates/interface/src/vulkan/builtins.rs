//! Which stage variables are Vulkan built-ins.

use hlslc_ir::{Interpolation, Rate, Stage, StageVariable, SystemValue};
use hlslc_source::Interner;
use spirv::BuiltIn;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

/// The built-in that `variable` is, if it is one, or why it cannot be the one that it names.
pub fn built_in(
    variable: &StageVariable,
    stage: Stage,
    direction: Direction,
    names: &Interner,
) -> Result<Option<BuiltIn>, String> {
    match variable.vulkan_builtin {
        Some(name) => named(names.name(name), stage, direction).map(Some),
        None => Ok(variable.system_value.and_then(|value| of_system_value(value, variable, stage, direction))),
    }
}

fn named(name: &str, stage: Stage, direction: Direction) -> Result<BuiltIn, String> {
    use Stage::*;
    let is_input = direction == Direction::Input;
    let (built_in, is_allowed) = match name {
        "PointSize" => {
            let passes_vertices = matches!(stage, Hull | Domain | Geometry | Pixel);
            (BuiltIn::PointSize, if is_input { passes_vertices } else { stage != Pixel })
        }
        "HelperInvocation" => (BuiltIn::HelperInvocation, is_input && stage == Pixel),
        "BaseVertex" => (BuiltIn::BaseVertex, is_input && stage == Vertex),
        "BaseInstance" => (BuiltIn::BaseInstance, is_input && stage == Vertex),
        "DrawIndex" => (BuiltIn::DrawIndex, is_input && matches!(stage, Vertex | Mesh | Amplification)),
        "DeviceIndex" => (BuiltIn::DeviceIndex, is_input),
        "ViewportMaskNV" => (BuiltIn::ViewportMaskNV, !is_input && stage == Mesh),
        _ => return Err(format!("unknown built-in '{name}'")),
    };
    let role = if is_input { "an input" } else { "an output" };
    is_allowed.then_some(built_in).ok_or_else(|| format!("{name} cannot be {role} of a {} shader", stage.name()))
}

/// Where Vulkan has no built-in for a system value, it travels in a location.
fn of_system_value(
    value: SystemValue,
    variable: &StageVariable,
    stage: Stage,
    direction: Direction,
) -> Option<BuiltIn> {
    use SystemValue::*;
    let is_input = direction == Direction::Input;
    let is_vertex_input = is_input && stage == Stage::Vertex;
    let is_pixel_input = is_input && stage == Stage::Pixel;
    let reaches_rasterizer = is_pixel_input || !is_input && stage != Stage::Hull;
    Some(match value {
        Position | ClipDistance | CullDistance if is_vertex_input || variable.rate == Rate::PerPatch => return None,
        Position if is_pixel_input => BuiltIn::FragCoord,
        Position => BuiltIn::Position,
        ClipDistance => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        VertexID if is_vertex_input => BuiltIn::VertexIndex,
        InstanceID if is_vertex_input => BuiltIn::InstanceIndex,
        IsFrontFace if is_pixel_input => BuiltIn::FrontFacing,
        RenderTargetArrayIndex if reaches_rasterizer => BuiltIn::Layer,
        ViewportArrayIndex if reaches_rasterizer => BuiltIn::ViewportIndex,
        ShadingRate if is_pixel_input => BuiltIn::ShadingRateKHR,
        ShadingRate if reaches_rasterizer && stage != Stage::Domain => BuiltIn::PrimitiveShadingRateKHR,
        CullPrimitive if !is_input => BuiltIn::CullPrimitiveEXT,
        VertexID
        | InstanceID
        | IsFrontFace
        | RenderTargetArrayIndex
        | ViewportArrayIndex
        | ShadingRate
        | CullPrimitive
        | Target => return None,
        StartVertexLocation => BuiltIn::BaseVertex,
        StartInstanceLocation => BuiltIn::BaseInstance,
        OutputControlPointID | GSInstanceID => BuiltIn::InvocationId,
        DomainLocation => BuiltIn::TessCoord,
        PrimitiveID => BuiltIn::PrimitiveId,
        SampleIndex => BuiltIn::SampleId,
        Coverage => BuiltIn::SampleMask,
        InnerCoverage => BuiltIn::FullyCoveredEXT,
        Depth | DepthLessEqual | DepthGreaterEqual => BuiltIn::FragDepth,
        StencilRef => BuiltIn::FragStencilRefEXT,
        DispatchThreadID => BuiltIn::GlobalInvocationId,
        GroupID => BuiltIn::WorkgroupId,
        GroupIndex => BuiltIn::LocalInvocationIndex,
        GroupThreadID => BuiltIn::LocalInvocationId,
        TessFactor => BuiltIn::TessLevelOuter,
        InsideTessFactor => BuiltIn::TessLevelInner,
        ViewID => BuiltIn::ViewIndex,
        Barycentrics if variable.interpolation.contains(Interpolation::NO_PERSPECTIVE) => BuiltIn::BaryCoordNoPerspKHR,
        Barycentrics => BuiltIn::BaryCoordKHR,
    })
}
