// compile(dxil): -T ps_6_0
// Elements share a register if they are interpolated alike. What the pipeline generates goes last in its register.
// check: A 0 xy 0
// check: E 0 z 0
// check: B 0 xyz 1
// check: C 0 x 2
// check: SV_IsFrontFace 0 y 2
// check: SV_ClipDistance 0 x 3
// check: SV_CullDistance 0 yz 3
// check: D 0 x 4
float4 main(float2 a : A, float3 b : B, uint c : C, bool front : SV_IsFrontFace, float clip : SV_ClipDistance,
            uint d : D, float2 cull : SV_CullDistance, float e : E) : SV_Target {
    return 0;
}
