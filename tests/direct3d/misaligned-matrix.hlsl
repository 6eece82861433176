// A matrix of one line follows the member before it without a gap, and is read from the bytes that it has there.
// run(dxil): -T cs_6_2 -enable-16bit-types
cbuffer Values : register(b0) {
    // data: u16 1 0x5678 0x1234 0xdef0 0x9abc 0 0 0
    uint16_t narrow;
    row_major uint1x2 words;
    // data: 0 0 0 0  9 0x11111111 0x22222222 0
    uint4 whole_row;
    uint word;
    row_major uint64_t1x1 wide;
};
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(words[0]);                 // expect: 0x12345678 0x9abcdef0
    put(uint(wide[0][0]));         // expect: 0x11111111
    put(uint(wide[0][0] >> 32));   // expect: 0x22222222
}
