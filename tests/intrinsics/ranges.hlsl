// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(min(hide(int2(-3, 4)), 1));                                      // expect: -3 1
    put(max(hide(int2(-3, 4)), 1));                                      // expect: 1 4
    put(min(hide(uint2(0xfffffffd, 4)), 5u));                            // expect: 5 4
    put(max(hide(uint2(0xfffffffd, 4)), 5u));                            // expect: 0xfffffffd 5
    put(min(hide(int64_t(-5)), int64_t(2)));                             // expect: i64 -5
    put(max(hide(1.5), hide(double(-2))));                               // expect: f64 1.5
    put(clamp(hide(int3(-9, 2, 9)), -1, 5));                             // expect: -1 2 5
    put(clamp(hide(float3(-9, 2, 9)), -1, 5));                           // expect: f32 -1 2 5
    put(abs(hide(int3(-9, 0, 9))));                                      // expect: 9 0 9
    put(sign(hide(int3(-9, 0, 9))));                                     // expect: -1 0 1
    put(step(hide(2.0f), hide(float3(1, 2, 3))));                        // expect: f32 0 1 1
    put(lerp(hide(2.0f), 10, hide(float3(0, 0.25, 1.5))));               // expect: f32 2 4 14
    put(smoothstep(2, 6, hide(float4(0, 3, 4, 7))));                     // expect: ~0 ~0.15625 ~0.5 ~1
    put(mad(hide(int2(3, -4)), 5, 1));                                   // expect: 16 -19
    put(mad(hide(float2(0.5, -4)), 5, 1));                               // expect: f32 3.5 -19
    put(fma(hide(double(0.5)), double(5), double(1)));                   // expect: f64 3.5
    put(any(hide(int3(0, 0, 2)))); put(any(hide(float2(0, 0))));         // expect: 1 0
    put(all(hide(int3(1, 0, 2)))); put(all(hide(float2x2(1, 2, 3, 4)))); // expect: 0 1
    put(select(hide(bool3(true, false, true)), int3(1, 2, 3), -1));      // expect: 1 -1 3
    put(and(hide(bool2(true, true)), hide(bool2(false, true))));         // expect: 0 1
    put(or(hide(bool2(false, true)), hide(bool2(false, false))));        // expect: 0 1
}
