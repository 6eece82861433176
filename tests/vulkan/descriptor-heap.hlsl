// run(spirv): -T cs_6_6 -fspv-use-descriptor-heap
struct Constants { float scale; uint first; };

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    ConstantBuffer<Constants> constants = ResourceDescriptorHeap[0]; // heap: b0  // data: 10.0 4
    Texture2D<float4> texture = ResourceDescriptorHeap[1];           // heap: t1  // image: 4x2
    SamplerState smooth = SamplerDescriptorHeap[1];                  // heap: s1  // sampler: linear clamp
    Buffer<uint> texels = ResourceDescriptorHeap[2];                 // heap: t2  // format: r32u  // data: 5 6 7

    // Each thread has a buffer of its own: StructuredBuffer 4 or 5.
    StructuredBuffer<uint> own = ResourceDescriptorHeap[NonUniformResourceIndex(constants.first + thread)];
    // The first StructuredBuffer.  // heap: t4  // data: 100 0 0
    // The second StructuredBuffer. // heap: t5  // data: 200 0
    StructuredBuffer<uint> second = ResourceDescriptorHeap[5];
    uint length, stride;
    second.GetDimensions(length, stride);

    RWStructuredBuffer<float4> results = ResourceDescriptorHeap[9]; // heap: u9
    // expect: (15.0 5.0 100.0 2.0) (15.0 6.0 200.0 2.0)
    results[thread] = float4(texture.SampleLevel(smooth, 0.5, 0).x * constants.scale, texels[thread], own[0], length);

    globallycoherent RWByteAddressBuffer bytes = ResourceDescriptorHeap[7]; // heap: u7  // data: 1 2  // expect: 1 8
    bytes.InterlockedAdd(4, 3);
    RWTexture2D<uint> counts = ResourceDescriptorHeap[8]; // heap: u8  // image: 2x1 r32u  // data: 4 4  // expect: 4 7
    InterlockedAdd(counts[uint2(1, 0)], thread + 1);
}
