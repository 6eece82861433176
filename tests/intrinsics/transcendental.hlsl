// tolerance: 1e-3
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(sin(hide(float4(0, 0.5, -2, 4))));                        // expect: ~0 ~0.479426 ~-0.909297 ~-0.756802
    put(cos(hide(float4(0, 0.5, -2, 4))));                        // expect: ~1 ~0.877583 ~-0.416147 ~-0.653644
    put(tan(hide(float4(0, 0.5, -1.2, 3))));                      // expect: ~0 ~0.546302 ~-2.57215 ~-0.142547
    put(asin(hide(float4(0, 0.5, -0.9, 1))));                     // expect: ~0 ~0.523599 ~-1.11977 ~1.5708
    put(acos(hide(float4(0, 0.5, -0.9, 1))));                     // expect: ~1.5708 ~1.0472 ~2.69057 ~0
    put(atan(hide(float4(0, 0.5, -3, 40))));                      // expect: ~0 ~0.463648 ~-1.24905 ~1.5458
    put(sinh(hide(float3(0, 0.5, -2))));                          // expect: ~0 ~0.521095 ~-3.62686
    put(cosh(hide(float3(0, 0.5, -2))));                          // expect: ~1 ~1.12763 ~3.7622
    put(tanh(hide(float3(0, 0.5, -2))));                          // expect: ~0 ~0.462117 ~-0.964028
    put(exp(hide(float3(0, 1, -2.5))));                           // expect: ~1 ~2.71828 ~0.082085
    put(exp2(hide(float3(0, 3.5, -2))));                          // expect: ~1 ~11.3137 ~0.25
    put(log(hide(float3(1, 10, 0.25))));                          // expect: ~0 ~2.30259 ~-1.38629
    put(log2(hide(float3(1, 10, 0.25))));                         // expect: ~0 ~3.32193 ~-2
    put(log10(hide(float3(1, 1000, 0.25))));                      // expect: ~0 ~3 ~-0.60206
    put(sqrt(hide(float3(0, 2, 144))));                           // expect: ~0 ~1.41421 ~12
    put(rsqrt(hide(float3(0.25, 2, 100))));                       // expect: ~2 ~0.707107 ~0.1
    put(rcp(hide(float3(0.25, -3, 100))));                        // expect: ~4 ~-0.333333 ~0.01
    put(degrees(hide(float2(1, -0.5))));                          // expect: ~57.2958 ~-28.6479
    put(radians(hide(float2(180, -30))));                         // expect: ~3.14159 ~-0.523599
    put(pow(hide(float3(2, 9, 0.5)), hide(float3(10, 0.5, -3)))); // expect: ~1024 ~3 ~8
    put(pow(hide(1.5f), 2));                                      // expect: ~2.25
    put(ldexp(hide(float2(3, -5)), hide(float2(4, -1))));         // expect: ~48 ~-2.5
    put(exp2(hide(float2x2(0, 1, 2, 3))));                        // expect: (~1 ~2) (~4 ~8)

    float2 sine, cosine;
    sincos(hide(float2(1, -2)), sine, cosine);
    put(sine); put(cosine); // expect: ~0.841471 ~-0.909297 ~0.540302 ~-0.416147
}
