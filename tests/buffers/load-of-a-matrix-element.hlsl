// As with DXC, the method `Load` reads a structured buffer's matrix by rows on Direct3D, and a subscript by columns.
// compile: -T cs_6_0
// run: -T cs_6_0
StructuredBuffer<float2x2> Poses : register(t1); // data: 1.0 2.0 3.0 4.0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    // expect(spirv): 1.0 3.0 2.0 4.0
    // expect(dxil): 1.0 2.0 3.0 4.0
    put(Poses.Load(hide(0))); // warning: this matrix lies by columns on Vulkan, but by rows on Direct3D
    put(Poses[hide(0)]);      // expect: 1.0 3.0 2.0 4.0
}
