// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint4 x = hide(uint4(0, 1, 0x00f00100, 0x80000000));
    put(countbits(x));    // expect: 0 1 5 1
    put(reversebits(x));  // expect: 0 0x80000000 0x00800f00 1
    put(firstbitlow(x));  // expect: -1 0 8 31
    put(firstbithigh(x)); // expect: -1 0 23 31
    // In a negative number it looks for the highest zero.
    put(firstbithigh(hide(int4(-1, -2, -256, 5)))); // expect: -1 0 7 2

    uint64_t wide = hide(0x0000030000000000ull);
    put(countbits(wide)); put(firstbitlow(wide)); put(firstbithigh(wide)); // expect: 2 40 41
    put(reversebits(wide));                                                // expect: u64 0xc00000

    put(asuint(hide(float2(1, -2))));               // expect: 0x3f800000 0xc0000000
    put(asfloat(hide(int2(0x40400000, 0))));        // expect: 3.0 0.0
    put(asint(hide(float2x2(1, 2, 0, -1))));        // expect: (0x3f800000 0x40000000) (0 0xbf800000)
    put(asdouble(hide(0u), hide(0x40090000u)));     // expect: f64 3.125
    put(f32tof16(hide(float3(1, -2.5, 65504))));    // expect: 0x3c00 0xc100 0x7bff
    put(f16tof32(hide(uint2(0xffff3c00, 0xc100)))); // expect: 1.0 -2.5
}
