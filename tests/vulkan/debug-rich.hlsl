// compile(spirv): -T ps_6_0 -Od -fspv-debug=vulkan-with-source
float4 main(float x : X) : SV_Target {
    for (int i = 0; i < x; ++i) if (x > 2) x *= 0.5;
    return x;
}
// check: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// check: OpString ... float4 main
// check: DebugFunctionDefinition
// check: DebugLine ... %uint_3 %uint_3
