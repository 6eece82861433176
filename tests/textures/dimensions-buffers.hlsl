// Every GetDimensions overload of the buffers.
// run: -T ps_6_0
// draw: vs 3
// target: 1x1
struct Particle {
    float4 position;
    float2 age;
    uint2 kind;
};

Buffer<float4> Texels : register(t0);                       // data: 0*20
RWBuffer<float> RWTexels : register(u1);                    // data: 0*7 // format: r32f
RasterizerOrderedBuffer<uint> OrderedTexels : register(u2); // data: 0*9 // format: r32u
ByteAddressBuffer Bytes : register(t1);                        // data: 0*12
RWByteAddressBuffer RWBytes : register(u3);                    // data: 0*16
RasterizerOrderedByteAddressBuffer OrderedBytes : register(u4); // data: 0*4
StructuredBuffer<Particle> Items : register(t2);                       // data: 0*24
RWStructuredBuffer<float2> RWItems : register(u5);                     // data: 0*12
RasterizerOrderedStructuredBuffer<uint> OrderedItems : register(u6);   // data: 0*8
[[vk::counter_binding(407)]] AppendStructuredBuffer<Particle> Appended : register(u7); // data: 0*16 // counter: 0
[[vk::counter_binding(408)]] ConsumeStructuredBuffer<int4> Consumed : register(u8);    // data: 0*28 // counter: 0
#include "screen.hlsli"
#include "put.hlsli"

void main() {
    uint2 v;
    Texels.GetDimensions(v.x);            put(v.x); // expect: 5
    RWTexels.GetDimensions(v.x);          put(v.x); // expect: 7
    OrderedTexels.GetDimensions(v.x);     put(v.x); // expect: 9
    Bytes.GetDimensions(v.x);             put(v.x); // expect: 48
    RWBytes.GetDimensions(v.x);           put(v.x); // expect: 64
    OrderedBytes.GetDimensions(v.x);      put(v.x); // expect: 16
    Items.GetDimensions(v.x, v.y);        put(v);   // expect: 3 32
    RWItems.GetDimensions(v.x, v.y);      put(v);   // expect: 6 8
    OrderedItems.GetDimensions(v.x, v.y); put(v);   // expect: 8 4
    Appended.GetDimensions(v.x, v.y);     put(v);   // expect: 2 32
    Consumed.GetDimensions(v.x, v.y);     put(v);   // expect: 7 16
}
