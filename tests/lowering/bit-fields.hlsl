// run: -T cs_6_0
struct Packed { uint low : 3; int middle : 4; uint high : 8; uint apart : 20; };
RWStructuredBuffer<Packed> Written : register(u1); // expect(dxil): 0x7ff8 1 // expect(spirv): 0 15 0x1ff
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    Packed p = {hide(9u), -3, 0x1ff, 1};
    put(p.low); // expect: 1
    put(p.middle); // expect: -3
    put(p.high); // expect: 255
    put(p.apart); // expect: 1
    put(p.middle = 15); // expect: -1
    p.low += 7;
    Written[0] = p;
}
