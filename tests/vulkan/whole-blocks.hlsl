// Copies between memory with a layout and without, which SPIR-V 1.4 has an instruction for and 1.0 has not.
// run(spirv): -T cs_6_0 -fspv-target-env=vulkan1.0
// run(spirv): -T cs_6_0 -fspv-target-env=vulkan1.2
struct Inner { float values[2]; };
struct Outer { Inner inner; float last; };
ConstantBuffer<Outer> Source : register(b0); // data: 1.0 0 0 0  2.0 0 0 0  3.0 0 0 0
RWStructuredBuffer<Outer> Copies : register(u1); // expect: 1.0 2.0 3.0  1.0 2.0 3.0
groupshared Outer staged;
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    staged = Source;
    GroupMemoryBarrierWithGroupSync();
    Copies[0] = staged;
    Copies[1] = Copies[hide(0)];
    put(staged.inner.values[hide(1)]); // expect: 2.0
}
