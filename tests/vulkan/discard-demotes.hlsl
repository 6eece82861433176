// compile(spirv): -T ps_6_0 -fspv-target-env=vulkan1.3
float4 main(float x : X) : SV_Target {
    clip(x);
    return x;
}
// check: OpDemoteToHelperInvocation
