// A choice that a constant buffer makes is the same in every pixel, so each branch can sample as it was written.
// compile: -T ps_6_0
Texture2D Near, Far;
SamplerState Filter;
uint level;

float4 main(float2 uv : UV) : SV_Target {
    Texture2D picked = Near;
    if (level > 2) picked = Far;
    return picked.Sample(Filter, uv);
}
// check(spirv): OpBranchConditional
// check(spirv): OpImageSampleImplicitLod
// check(dxil): br i1
// check(dxil): @dx.op.sample.f32
