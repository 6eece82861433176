// `pow(x, 2)` takes a negative `x` however the 2 gets there.
// run: -T cs_6_0
#include "put.hlsli"

static const float exponents[2] = { 1, 2 };
float raise(float x, float exponent) { return pow(x, exponent); }

[numthreads(1, 1, 1)]
void main() {
    float x = hide(-3.0f);
    put(raise(x, 2));                     // expect: 9.0
    put(raise(x, exponents[1]));          // expect: 9.0
    [unroll] for (int i = 2; i < 3; i++) put(pow(x, i)); // expect: 9.0
    put(pow(float2x2(x, 1, 2, -x), 2)[0]); // expect: 9.0 1.0
}
