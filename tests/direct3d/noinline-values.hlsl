// Outside a library, a vector or a struct is passed as its scalars.
// run(dxil): -T cs_6_0
// compile(dxil): -T cs_6_0
// check: define internal float ... (float, float, float, float, i32, i32)
#include "put.hlsli"

struct Weights { float scale; int2 offset; };
static int calls;

[noinline] float weigh(float3 v, Weights by) {
    calls++;
    return v.x + v.z * by.scale + by.offset.y;
}

[numthreads(1, 1, 1)]
void main() {
    Weights by = { 0.5, 10, 20 };
    put(weigh(hide(float3(1, 2, 3)), by)); // expect: 22.5
    put(calls);                            // expect: 1
}
