// compile: -T lib_6_3
[shader("raygeneration")]
[RootSignature("UAV(u0)")] // error: 'rootsignature' does not apply to a ray-tracing shader
void generate() {}
