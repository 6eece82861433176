// In HLSL 2016 a small whole power is a product, so its base may be negative.
// run: -T cs_6_0 -HV 2016
StructuredBuffer<float2> Bases : register(t1); // data: -2.0 -3.0
#include "put.hlsli"

float raise(float base, float exponent) { return pow(base, exponent); }

[numthreads(1, 1, 1)]
void main() {
    float2 base = Bases[0];
    put(pow(base.x, 0));    // expect: 1.0
    put(pow(base.x, 1));    // expect: -2.0
    put(pow(base.x, 3));    // expect: -8.0
    put(raise(base.x, 5));  // expect: -32.0
    put(pow(base.x, -2));   // expect: 0.25
    put(pow(base, 7).y);    // expect: -2187.0
    put(pow(-base.x, 0.5) < 1.5); // expect: 1
}
