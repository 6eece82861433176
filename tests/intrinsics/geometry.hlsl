// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float3 a = hide(float3(1, 2, 2)), b = hide(float3(4, -2, 2)), up = hide(float3(0, 1, 0));
    put(dot(a, b));                                         // expect: 4.0
    put(dot(hide(int4(1, -2, 3, 4)), int4(5, 6, 7, 8)));    // expect: 46
    put(dot(hide(uint2(3, 4)), uint2(5, 6)));               // expect: 39
    put(cross(a, b));                                       // expect: f32 8 6 -10
    put(length(a)); put(length(hide(-3.0f)));               // expect: ~3 ~3
    put(distance(a, b));                                    // expect: ~5
    put(normalize(a));                                      // expect: ~0.333333 ~0.666667 ~0.666667
    put(reflect(b, up));                                    // expect: f32 4 2 2
    put(refract(hide(float3(0.6, -0.8, 0)), up, 0.5));      // expect: ~0.3 ~-0.953939 ~0
    put(refract(hide(float3(0.8, -0.6, 0)), up, 2.0));      // expect: f32 0 0 0
    put(faceforward(a, b, up));                             // expect: f32 1 2 2
    put(faceforward(a, a, up));                             // expect: f32 -1 -2 -2
    put(lit(hide(0.5f), 0.5, 2));                           // expect: ~1 ~0.5 ~0.25 ~1
    put(lit(hide(-0.5f), 0.5, 2));                          // expect: f32 1 0 0 1
    put(dst(hide(float4(1, 2, 3, 4)), float4(5, 6, 7, 8))); // expect: f32 1 12 3 8
    put(D3DCOLORtoUBYTE4(hide(float4(0, 0.5, 1, 0.25))));   // expect: 255 127 0 63
}
