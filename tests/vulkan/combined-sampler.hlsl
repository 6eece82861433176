// compile(spirv): -T ps_6_0 -fvk-t-shift 10 0 -fvk-s-shift 20 0
[[vk::combinedImageSampler]] Texture2D Image : register(t1);
[[vk::combinedImageSampler]] SamplerState Filter : register(s1);

float4 main() : SV_Target { return Image.Sample(Filter, 0) + Image[uint2(0, 0)]; }
// check: OpDecorate %Image Binding 11
// check: OpTypeSampledImage
// absent: %Filter
