// When the pixels of a quad may pick different textures, the derivatives are taken before the branch that picks.
// compile: -T ps_6_0
Texture2DArray Near, Far;
SamplerState Filter;

float4 main(float3 uv : UV) : SV_Target {
    Texture2DArray picked = Near;
    if (uv.x > 0.5) picked = Far;
    return picked.SampleBias(Filter, uv, uv.z);
}
// check(spirv): OpDPdx %v2float
// check(spirv): OpBranchConditional
// check(spirv): OpImageSampleExplicitLod ... Grad
// absent(spirv): OpImageSampleImplicitLod
// check(dxil): DerivCoarseX
// check(dxil): br i1
// check(dxil): @dx.op.sampleGrad
// absent(dxil): @dx.op.sampleBias
