// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float2x3 a = hide(float2x3(1, 2, 3, 4, 5, 6));
    float3x2 b = hide(float3x2(7, 8, 9, 10, 11, 12));
    put(mul(a, b));                           // expect: f32 (58 64) (139 154)
    put(mul(b, a));                           // expect: f32 (39 54 69) (49 68 87) (59 82 105)
    put(mul(a, float3(1, 0, -1)));            // expect: f32 -2 -2
    put(mul(float2(1, -1), a));               // expect: f32 -3 -3 -3
    put(mul(2, a));                           // expect: f32 (2 4 6) (8 10 12)
    put(mul(a[0], a[1]));                     // expect: f32 32
    put(mul(int2x3(a), int3x2(b)));           // expect: (58 64) (139 154)
    put(mul(uint2(1, 2), uint2x3(a)));        // expect: 9 12 15
    put(mul(float3x1(a[0]), float1x2(b[0]))); // expect: f32 (7 8) (14 16) (21 24)

    // Operators work on each element.
    put(a * a);              // expect: f32 (1 4 9) (16 25 36)
    put(-a + 1);             // expect: f32 (0 -1 -2) (-3 -4 -5)
    put(a > 3);              // expect: (0 0 0) (1 1 1)
    put(int2x3(a) % 4 << 1); // expect: (2 4 6) (0 2 4)

    put(determinant(mul(a, b)));                                                        // expect: ~36
    put(determinant(hide(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4))));                        // expect: ~18
    put(determinant(hide(float4x4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)))); // expect: ~30
}
