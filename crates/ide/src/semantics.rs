//! What the semantics are for.

use hlslc_ir::SystemValue;

/// Names that mean nothing to the pipeline, but that most shaders use.
pub(crate) const CUSTOMARY: [&str; 8] =
    ["POSITION", "NORMAL", "TANGENT", "BINORMAL", "COLOR", "TEXCOORD", "BLENDINDICES", "BLENDWEIGHT"];

/// Its usual type, and what it holds.
pub(crate) fn describe(value: SystemValue) -> (&'static str, &'static str) {
    use SystemValue::*;
    match value {
        VertexID => ("uint", "The index of this vertex."),
        InstanceID => ("uint", "The index of this instance."),
        StartVertexLocation => ("int", "The first vertex of the draw call."),
        StartInstanceLocation => ("uint", "The first instance of the draw call."),
        Position => ("float4", "A vertex's position in clip space. In a pixel shader, the pixel's on the screen."),
        RenderTargetArrayIndex => ("uint", "The layer of the render target that the primitive goes to."),
        ViewportArrayIndex => ("uint", "The viewport that the primitive goes to."),
        ClipDistance => ("float", "The distance to a plane. Where it is negative, the primitive is cut off."),
        CullDistance => {
            ("float", "The distance to a plane. If it is negative at every vertex, the primitive is dropped.")
        }
        OutputControlPointID => ("uint", "The control point that this invocation of the hull shader makes."),
        DomainLocation => {
            ("float3", "Where in the patch this vertex is: a `float3` for triangles, and otherwise a `float2`.")
        }
        PrimitiveID => ("uint", "The index of this primitive or patch."),
        GSInstanceID => ("uint", "The index of this invocation of the geometry shader."),
        SampleIndex => ("uint", "The sample being shaded. Reading it makes the shader run once for each."),
        IsFrontFace => ("bool", "Whether the triangle faces the viewer."),
        Coverage => ("uint", "A bit for each sample that is covered."),
        InnerCoverage => ("uint", "Whether the primitive covers the whole pixel, under conservative rasterisation."),
        Target => ("float4", "The colour for a render target, from `SV_Target0` to `SV_Target7`."),
        Depth => ("float", "The pixel's depth. Writing it turns the early depth test off."),
        DepthLessEqual => ("float", "The pixel's depth, promised to be no more than the rasteriser's."),
        DepthGreaterEqual => ("float", "The pixel's depth, promised to be no less than the rasteriser's."),
        StencilRef => ("uint", "The reference value for this pixel's stencil test."),
        DispatchThreadID => ("uint3", "This thread's place in the whole dispatch."),
        GroupID => ("uint3", "This group's place in the dispatch."),
        GroupIndex => ("uint", "This thread's place in its group, as one number."),
        GroupThreadID => ("uint3", "This thread's place in its group."),
        TessFactor => ("float[]", "How finely each edge of the patch is divided."),
        InsideTessFactor => ("float[]", "How finely the inside of the patch is divided."),
        ViewID => ("uint", "The view being rendered, when one draw renders several."),
        Barycentrics => ("float3", "The weights of the triangle's vertices at this pixel."),
        ShadingRate => ("uint", "How many pixels one invocation of the pixel shader covers."),
        CullPrimitive => ("bool", "Whether to drop this primitive of the mesh."),
    }
}
