// run: -T cs_6_0
Buffer<float4> Colors : register(t0);    // format: rgba8 // data: u8 (0 0 0 0) (255 0 51 255)
Buffer<float2> Pairs : register(t1);     // format: rg32f // data: f32 1 2 3 4
RWBuffer<int> Numbers : register(u1);    // format: r32i // data: -4 0 1 // expect: -4 -8 11
RWBuffer<float4> Vectors : register(u2); // data: f32 1 2 3 4 // expect: f32 1 -1 -2 4
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Colors[hide(1)]);     // expect: ~1 ~0 ~0.2 ~1
    put(Pairs.Load(hide(1))); // expect: 3.0 4.0
    Numbers[1] = Numbers[0] * 2;
    Numbers[hide(2)] += 10;
    Vectors[0].yz = float2(-1, -2);
}
