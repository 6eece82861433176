// Rearranging vectors, scaling one and leaving a loop each take one instruction.
// compile(spirv): -T ps_6_0
float4 main(float4 a : A, float4 b : B, float scale : SCALE, uint count : COUNT) : SV_Target {
    float4 mixed = float4(a.zw, b.xy);
    [loop] for (uint i = 0; i < count >> 2; ++i) mixed *= scale;
    return mixed;
}
// check: OpVectorShuffle %v4float ... 2 3 4 5
// check: OpVectorTimesScalar
// absent: OpCompositeExtract
// absent: OpCompositeConstruct
// absent: OpSelectionMerge
// absent: OpBitwiseAnd
