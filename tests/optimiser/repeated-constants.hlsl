// A constant that branches and loops read is loaded once, ahead of them.
// compile: -T cs_6_0
// run: -T cs_6_0
cbuffer Camera : register(b1) { // data: 1 10 100 3
    uint kind;
    int near;
    int far;
    uint count;
};
#include "put.hlsli"

int depth(int z) {
    [branch] if (kind == 1) return near + z * far;
    return z - near;
}

[numthreads(1, 1, 1)]
void main() {
    put(depth(hide(2))); // expect: 210
    put(depth(hide(3))); // expect: 310
    int sum = 0;
    for (uint i = 0; i < count; i++) sum += depth(i);
    put(sum); // expect: 330
}
// check(spirv): OpAccessChain ... %Camera %uint_2
// check(spirv): OpBranchConditional
// check(spirv): OpAccessChain ... %Camera %uint_3
// check(spirv): OpLoopMerge
