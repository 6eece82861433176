// compile(spirv): -T ps_6_6 -fvk-bind-sampler-heap 4 2
Texture2D Declared;

float4 main(uint index : INDEX) : SV_Target {
    Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(index) + 1];
    SamplerState filter = SamplerDescriptorHeap[0];
    return image.Sample(filter, 0);
}
// check: OpCapability ShaderNonUniform
// check: OpDecorate %ResourceDescriptorHeap Binding 1
// check: OpDecorate %SamplerDescriptorHeap DescriptorSet 2
// check: OpDecorate %SamplerDescriptorHeap Binding 4
// check: NonUniform
