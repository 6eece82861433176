// run(spirv): -T cs_6_7
Texture2D<uint> Bits : register(t0); // image: 2x2 r32u  // data: 1 2 3 0xfffffffe
SamplerState Nearest : register(s0);
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Bits.GatherRaw(Nearest, 0.5));             // expect: 3 0xfffffffe 2 1
    put(Bits.GatherRaw(Nearest, 0.5, int2(1, 0))); // expect: 0xfffffffe 3 1 2
}
