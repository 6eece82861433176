// compile(spirv): -T ps_6_0 -Zi
float4 main(float x : X) : SV_Target {
    return sqrt(x);
}
// check: OpSource HLSL 600 ... float4 main
// check: OpLine ... 3 12
