// compile(spirv): -T vs_6_0 -fvk-invert-y -fvk-support-nonzero-base-instance
float4 main(uint instance : SV_InstanceID) : SV_Position { return float4(instance, 2, 0, 1); }
// check: OpDecorate %gl_BaseInstance BuiltIn BaseInstance
// check: OpISub
// check: %float_n2 %float_0 %float_1
