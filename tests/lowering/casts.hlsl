// run: -T cs_6_0
#include "put.hlsli"

struct Inner { int i; float2 f; };
struct Outer { Inner inner[2]; };

[numthreads(1, 1, 1)]
void main() {
    Outer outer = {hide(1), 2.5, 3, float2(4, 5), 6};
    put((float4)outer); // expect: 1.0 2.5 3.0 4.0
    put(((Outer)hide(7)).inner[1].f); // expect: 7.0 7.0
    put(((Outer)0).inner[0].i); // expect: 0
    int flat[6] = (int[6])outer;
    put(flat[hide(1)]); // expect: 2
    float3x3 m = hide(float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9));
    put((int2x2)m); // expect: 1 2 4 5
    put((float4)(float2x2)m); // expect: 1.0 2.0 4.0 5.0
    put(float4(m[2].z, m._12_21, true)); // expect: 9.0 2.0 4.0 1.0
    m._11_33 = m._33_11;
    m[hide(1)].zx = float2(-1, -2);
    put(m); // expect: 9.0 2.0 3.0 -2.0 5.0 -1.0 7.0 8.0 1.0
    float4 v = m[0].xyzz;
    v.wzy.xy = float2(10, 20);
    v.yx[hide(1)] += 1;
    put(v); // expect: 10.0 2.0 20.0 10.0
}
