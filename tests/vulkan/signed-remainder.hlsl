// Some drivers compute OpSRem unsigned.
// compile(spirv): -T cs_6_0
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(hide(-1) % 16);                          // expect: -1
    put(hide(int2(7, -7)) % hide(int2(-3, -3))); // expect: 1 -1
}
// absent(spirv): OpSRem
