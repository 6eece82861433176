// Constant terms of integers move outwards, which is exact even where a sum wraps round.
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint x = hide(3u), y = hide(0xffffffffu);
    put((y + 1) * 10 + (x + 2));   // expect: 5
    put((x + 0x40000001) << 2);    // expect: 16
    put((x - 1) << 33);            // expect: 4
    put((hide(-7) + 2) * -3);      // expect: 15
    put((x + 1) << hide(2u));      // expect: 16
    put(((y + 2) >> 1) + (x + 1)); // expect: 4
}
