// Where an inlined function returns to is not the block that goes round the loop, or drivers would see a `continue`.
// compile: -T cs_6_0
// run: -T cs_6_0
StructuredBuffer<uint> Lights : register(t1); // data: 15 3 8 5 6
#include "put.hlsli"

void shade(uint light, inout uint sum) {
    [branch] if (light > 4) {
        light -= Lights[1] * 2;
        [branch] if (light == 0) return;
    }
    sum += light * Lights[2];
}

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    uint bits = Lights[0];
    while (bits != 0) {
        uint index = firstbitlow(bits);
        bits ^= 1u << index;
        shade(Lights[index + 1], sum);
    }
    put(sum); // expect: 32
}

// check(dxil): = sub i32
// check(dxil): = add i32
// check(dxil): = phi i32
// check(dxil): br label
// check(dxil): br label
