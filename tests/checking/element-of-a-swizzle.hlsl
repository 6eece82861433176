// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int3 v = int3(1, 2, 3);
    v.zx[0] = 9;
    v.zx[hide(1)] += 4;
    put(v); // expect: 5 2 9
}
