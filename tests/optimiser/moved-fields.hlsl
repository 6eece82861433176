// A field moves within its word by one shift and one mask.
// run: -T cs_6_2 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint word = hide(0x9abcdef1u);
    put(((word >> 4) & 15) << 8);         // expect: 0xf00
    put((word >> 20) << 4);               // expect: 0x9ab0
    put((word >> 8) << 8);                // expect: 0x9abcde00
    put((word & 0xff00ff00) >> 12);       // expect: 0x9a00d
    put((word & 0xff0000ff) << 4);        // expect: 0xa0000f10
    put(((int)word & -256) >> 12);        // expect: 0xfff9abcd
    put(((int)word >> 28) << 4);          // expect: 0xffffff90
    put((word | 0x102) ^ 0x102);          // expect: 0x9abcdef1
    put((word | 0xf0) ^ 0xf0);            // expect: 0x9abcde01
    put((word.xx & uint2(15, 255)) << 4); // expect: 0x10 0xf10

    uint16_t low = (uint16_t)word;
    put((uint)(uint16_t)((low >> (uint16_t)4) << (uint16_t)8)); // expect: 0xef00
    uint64_t wide = (uint64_t)word << 32 | hide(7u);
    put((uint)(((wide >> 36) << 8 & 0xffffffffff00ull) >> 12)); // expect: 0x9abcde
}
