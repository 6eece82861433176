// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int4 a = hide(int4(7, -7, 7, -7)), b = hide(int4(2, 2, -2, -2));
    put(a / b);                                                 // expect: 3 -3 -3 3
    put(a % b);                                                 // expect: 1 -1 1 -1
    put(a / 4); put(a % 4);                                     // expect: (1 -1 1 -1) (3 -3 3 -3)
    put(uint2(a.xy) / 4); put(uint2(a.xy) % 4);                 // expect: (1 0x3ffffffe) (3 1)
    put(a.y >> 1); put(uint(a.y) >> 1);                         // expect: -4 0x7ffffffc
    put(a.x & 5 | 8 ^ 1); put(~a.x); put(!a.x);                 // expect: 13 -8 0
    put(hide(0xffffffffu) + 2); put(hide(0x10000u) * 0x10001u); // expect: 1 0x10000

    // Only the low bits of a shift count matter.
    put(a.x << hide(33)); put(hide(256u) >> hide(36u)); // expect: 14 16
    put(hide(int64_t(1)) << hide(97));                  // expect: i64 0x200000000

    // An int beside a uint becomes a uint.
    put(a.y < 1); put(a.y < hide(1u)); // expect: 1 0

    int64_t big = hide(int64_t(-5000000000ll));
    put(big / 7); put(big % 7); put(big >> 4); // expect: i64 -714285714 -2 -312500000
    put(uint64_t(big) >> 60); put(big * big);  // expect: i64 15 6553255926290448384
}
