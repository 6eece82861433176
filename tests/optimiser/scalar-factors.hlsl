// Scalar factors are applied once, which changes no result by more than its rounding.
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float3 v = hide(float3(1, 2, 3)), w = hide(float3(2, 0, -1));
    float s = hide(3.0), t = hide(5.0);
    put(v * s * w * t);                                  // expect: 30.0 0.0 -45.0
    put((v * t) * (2 * w));                              // expect: 20.0 0.0 -30.0
    put(dot(v * 7, w * t));                              // expect: -35.0
    put(dot(normalize(hide(float3(3, 0, 4))), w));       // expect: ~0.4
    put(normalize(hide(float2(6, 8))) * t);              // expect: ~3.0 ~4.0
    put(normalize(normalize(hide(float2(5, 12)))) * 13); // expect: ~5.0 ~12.0

    // The product of the two scalars is out of range.
    put(hide(float2(1e-30, 2e-30)) * 1e30 * hide(1e30)); // expect: ~1e30 ~2e30
    precise float2 exact = hide(float2(1e-30, 3e-30)) * hide(1e30) * hide(1e20);
    put(exact);                                          // expect: ~1e20 ~3e20
}
