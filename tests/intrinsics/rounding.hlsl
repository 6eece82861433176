// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float4 x = hide(float4(2.5, -2.5, 3.5, -0.75));
    put(floor(x));                       // expect: f32 2 -3 3 -1
    put(ceil(x));                        // expect: f32 3 -2 4 0
    put(trunc(x));                       // expect: f32 2 -2 3 0
    put(round(x));                       // expect: f32 2 -2 4 -1
    put(frac(x));                        // expect: f32 0.5 0.5 0.5 0.25
    put(abs(x));                         // expect: f32 2.5 2.5 3.5 0.75
    put(saturate(x / 4));                // expect: f32 0.625 0 0.875 0
    put(sign(float3(x.xy, hide(0.0f)))); // expect: 1 -1 0

    // The remainder has the sign of the dividend.
    put(fmod(x, hide(float4(2, 2, -2, -2)))); // expect: ~0.5 ~-0.5 ~1.5 ~-0.75
    put(x % hide(float4(2, 2, -2, -2)));      // expect: ~0.5 ~-0.5 ~1.5 ~-0.75

    float4 whole;
    put(modf(x, whole)); // expect: f32 0.5 -0.5 0.5 -0.75
    put(whole);          // expect: f32 2 -2 3 0
    float3 exponent;
    put(frexp(hide(float3(8, 0.375, 0)), exponent)); // expect: f32 0.5 0.75 0
    put(exponent);                                   // expect: f32 4 -1 0

    float4 special = asfloat(hide(uint4(0x7fc00000, 0x7f800000, 0xff800000, 0x3f800000)));
    put(isnan(special));    // expect: 1 0 0 0
    put(isinf(special));    // expect: 0 1 1 0
    put(isfinite(special)); // expect: 0 0 0 1
}
