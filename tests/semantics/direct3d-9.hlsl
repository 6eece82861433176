// compile: -T ps_6_0 -Gec
// check(dxil): SV_Position 0
// check(dxil): COLOR 0
// check(dxil): SV_Target 1
// check(dxil): SV_Depth 0
// check(spirv): BuiltIn FragCoord
// check(spirv): BuiltIn FragDepth
#if __HLSL_VERSION != 2016
#error the flag changes the default version
#endif
float4 main(float4 position : VPOS, float4 tint : COLOR, out float depth : DEPTH) : color1 {
    depth = position.z;
    return tint;
}
