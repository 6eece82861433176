// run: -T cs_6_6 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(AddUint64(hide(uint2(0xffffffff, 1)), uint2(2, 3)));             // expect: 1 5
    put(AddUint64(hide(uint4(1, 2, 0x80000000, 0)), uint4(3, 4, 0x80000000, 0))); // expect: 4 6 0 1

    // The reference's bytes are 1, 0, 3 and 9, and its 0 is left out. The source's are 1 to 8.
    put(msad4(hide(0x09030001u), uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30))); // expect: 5 16 27 38

    put(unpack_u8u16((uint8_t4_packed)hide(0xff800201u))); // expect: 1 2 128 255
    put(isnormal(asfloat(hide(uint4(0x00800000, 0x007fffff, 0x7f800000, 0xbf800000))))); // expect: 1 0 0 1
}
