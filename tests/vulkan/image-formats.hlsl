// compile(spirv): -T cs_6_0
RWTexture2D<half2> Narrow;
RWTexture2D<float3> Odd;
[[vk::image_format("rgba8")]] RWTexture2D<float4> Named;

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    Narrow[at] = 1;
    Odd[at] = 1;
    Named[at] = 1;
}
// check: OpCapability StorageImageExtendedFormats
// check: OpCapability StorageImageWriteWithoutFormat
// check: 2 0 0 2 Rg16f
// check: 2 0 0 2 Unknown
// check: 2 0 0 2 Rgba8
// absent: StorageImageReadWithoutFormat
