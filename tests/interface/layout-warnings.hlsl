// compile: -T cs_6_0
struct Rows { row_major float2x2 m; };  // warning: lies by columns on Vulkan, but by rows on Direct3D
struct Counts { int3x3 m; };            // warning: lies by rows on Vulkan, but by columns on Direct3D
struct Mixed {
    uint count : 12;
    int step : 4;                       // warning: 'step' lies in another word on Vulkan than on Direct3D
};
struct Portable { float3x3 m; row_major int2x2 n; uint a : 4; uint b : 4; };
StructuredBuffer<row_major float2x2> Bare; // warning: lies by rows on Vulkan, but by columns on Direct3D
StructuredBuffer<row_major float2x2> Unused;
ConstantBuffer<Counts> Integers;
StructuredBuffer<Mixed> Bits;
StructuredBuffer<Portable> Same;
RWByteAddressBuffer Bytes;

[numthreads(1, 1, 1)]
void main() {
    float sum = Bare[0]._12 + Integers.m._12 + Bits[0].step + Same[0].b + Bytes.Load<Rows>(0).m._12;
    sum += Bytes.Load<float2x2>(0)._12; // warning: lies by columns on Vulkan, but by rows on Direct3D
    Bytes.Store(0, (float2x2)sum);
}
