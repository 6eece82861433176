// compile(spirv): -T ps_6_0 -fvk-bind-register t1 2 7 3 -fvk-bind-globals 5 6
Texture2D Image : register(t1, space2);
float Scale;

float4 main() : SV_Target { return Image[uint2(0, 0)] * Scale; }
// check: OpDecorate %Image DescriptorSet 3
// check: OpDecorate %Image Binding 7
// check: OpDecorate %_Globals DescriptorSet 6
// check: OpDecorate %_Globals Binding 5
