// run(spirv): -T cs_6_0
// compile(dxil): -T cs_6_0
// dxil-spirv cannot find a structure for these exits, so the DXIL is only validated.
#include "put.hlsli"

int find(int wanted) {
    for (int i = 0; i < hide(4); ++i) {
        for (int j = 0; j < hide(4); ++j) {
            switch (j) {
            case 0: continue;
            case 3: if (i * j == wanted) return 100 + i; break;
            default: if (i + j == wanted) return 10 * i + j;
            }
        }
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    put(find(hide(3)));  // expect: 12
    put(find(hide(9)));  // expect: 103
    put(find(hide(50))); // expect: -1
}
