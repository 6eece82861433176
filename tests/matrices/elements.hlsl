// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int3x4 m = hide(int3x4(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    put(m._m12); put(m._23);  // expect: 7 7
    put(m._m00_m11_m23);      // expect: 1 6 12
    put(m[hide(2)]);          // expect: 9 10 11 12
    put(m[hide(1)][hide(3)]); // expect: 8

    m._m01_m20 = int2(-1, -2);
    m[1].zx = int2(-3, -4);
    m[hide(2)][hide(1)] += 100;
    m._14++;
    put(m); // expect: (1 -1 3 5) (-4 6 -3 8) (-2 110 11 12)

    m[hide(0)] = m[hide(2)].wzyx;
    put(m[0]);                                        // expect: 12 11 110 -2
    put(float2x3(hide(float4(1, 2, 3, 4)), 5, 6)[1]); // expect: f32 4 5 6
}
