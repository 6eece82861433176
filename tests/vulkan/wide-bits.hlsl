// Vulkan's bit instructions take only 32 bits.
// run: -T cs_6_2 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(countbits(hide(0x300000001ull)));        // expect: 3
    put(firstbitlow(hide(0x300000000ull)));      // expect: 32
    put(firstbitlow(hide(0ull)));                // expect: -1
    put(firstbithigh(hide(0x300000001ull)));     // expect: 33
    put(firstbithigh(hide(5ull)));               // expect: 2
    put(firstbithigh(hide(int64_t(-5))));        // expect: 2
    put(firstbithigh(hide(0ull)));               // expect: -1
    put(reversebits(hide(0x100000002ull)));      // expect: 0x80000000 0x40000000
    put(countbits(hide(int16_t(-1))));           // expect: 16
    put(reversebits(hide(uint16_t(1))));         // expect: 0x8000
}
