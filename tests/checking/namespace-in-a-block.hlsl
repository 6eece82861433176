// run: -T cs_6_0
cbuffer Settings : register(b0) { // data: 1 2 3 4
    int before;
    namespace inner { int within; }
    int after;
}
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(int3(before, inner::within, after)); // expect: 1 2 3
}
