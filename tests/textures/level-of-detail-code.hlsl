// compile: -T ps_6_0
Texture2D Plane;
SamplerState Smooth;

float2 main(float2 uv : TEXCOORD) : SV_Target {
    // check(spirv): OpCapability ImageQuery
    // check(spirv): OpImageQueryLod
    // check(dxil): @dx.op.calculateLOD.f32(i32 81, ... float undef, i1 true)
    // check(dxil): @dx.op.calculateLOD.f32(i32 81, ... float undef, i1 false)
    return float2(Plane.CalculateLevelOfDetail(Smooth, uv), Plane.CalculateLevelOfDetailUnclamped(Smooth, uv));
}
