// run: -T cs_6_6 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint bytes = hide(0x80ff0102u);
    put(dot4add_u8packed(bytes, 0x01020304u, 10u));         // expect: 659
    put(dot4add_i8packed(bytes, 0x01020304u, 10));          // expect: -109
    put(dot2add(hide(half2(1.5, 2)), half2(4, -1), 0.25f)); // expect: 4.25
    put(unpack_u8u32(uint8_t4_packed(bytes)));              // expect: 2 1 255 128
    put(unpack_s8s32(int8_t4_packed(bytes)));               // expect: 2 1 -1 -128
    put(unpack_s8s16(int8_t4_packed(bytes)));               // expect: 2 1 -1 -128
    int4 values = hide(int4(1, -2, 300, -300));
    put(uint(pack_s8(values)));             // expect: 0xd42cfe01
    put(uint(pack_u8(uint4(values))));      // expect: 0xd42cfe01
    put(uint(pack_clamp_s8(values)));       // expect: 0x807ffe01
    put(uint(pack_clamp_u8(values)));       // expect: 0x00ff0001
    put(asuint16(hide(half(-2))));          // expect: 0xc000
    put(asfloat16(hide(uint16_t(0x3e00)))); // expect: 1.5
    put(asint16(hide(half(-2))));           // expect: -16384
}
