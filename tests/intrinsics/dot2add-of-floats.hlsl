// run: -T cs_6_4
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(dot2add(hide(half2(1.5, 2)), half2(4, -1), 0.25f)); // expect: 4.25
}
