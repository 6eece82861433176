// Products that have two factors in common multiply them once.
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float before = hide(4.0), now = hide(3.0), x = hide(8.0), y = hide(20.0), z = hide(5.0);
    put(x / before * now);     // expect: ~6.0
    put(now * y / before);     // expect: ~15.0
    put(now / before);         // expect: ~0.75
    put(x / z / y);            // expect: ~0.08
    put(now / y / z);          // expect: ~0.03
    put(z / (x * now) * now);  // expect: ~0.625
    put(x * x * x * y * y / x / z * before); // expect: ~20480.0
    put(hide(float3(1, 2, 3)) / before * now / z); // expect: ~0.15 ~0.3 ~0.45

    // What an arm or a loop's body has computed is not there after it.
    float picked = 0, sum = 0;
    [branch] if (hide(0)) picked = z * hide(2.0) * before;
    [loop] for (int i = 0; i < hide(3); i++) sum += i * z * before;
    put(picked + sum + before * hide(7.0) * z); // expect: ~200.0

    // In this order alone the products stay in range.
    float huge = hide(1e30), tiny = hide(1e-30), tinier = hide(1e-31);
    precise float2 exact = float2(tiny * huge * huge, tinier * huge * huge);
    put(exact); // expect: ~1e30 ~1e29
}
