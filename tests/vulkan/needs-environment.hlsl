// compile(spirv): -T ps_6_0 -fspv-target-env=vulkan1.0
float4 main(float x : X) : SV_Target {
    return WaveActiveSum(x); // error: a wave operation is not available in vulkan1.0
}
