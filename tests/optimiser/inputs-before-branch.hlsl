// Inputs are read where the entry point starts, so a sample under a branch has coordinates in every pixel of its quad.
// compile: -T ps_6_0
Texture2D Detail;
SamplerState Filter;
struct Fragment { float2 uv : UV; float weight : WEIGHT; };

float4 main(Fragment input) : SV_Target {
    [branch] if (input.weight > 0) return Detail.Sample(Filter, input.uv);
    return 0;
}
// check(spirv): OpLoad %v2float %in_var_UV
// check(spirv): OpBranchConditional
// check(dxil): @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1
// check(dxil): br i1
