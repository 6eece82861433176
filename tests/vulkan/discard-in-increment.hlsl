// compile(spirv): -T ps_6_0 -fspv-target-env=vulkan1.0
float4 main(float x : X, float y : Y) : SV_Target {
    for (; x < 8; clip(y - x)) x += 1;
    return x;
}
// check: OpFunctionCall
// check: OpKill
