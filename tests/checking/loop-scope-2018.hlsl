// run: -T cs_6_0 -HV 2018 -Wno-for-redefinition
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 3; ++i) {}
    put(i); // expect: 3
    for (int i = 7; i < 9; ++i) {}
    put(i); // expect: 9

    // Nothing short-circuits, and conditions may be vectors.
    int n = 0;
    bool both = false && ++n;
    put(n); // expect: 1
    int2 picked = int2(1, 0) > 0 ? 5 : int2(6, 7);
    put(picked.x); // expect: 5
    put(picked.y); // expect: 7
}
