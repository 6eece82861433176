// `dot2add` multiplies and adds in 32 bits, so its result may exceed the largest half. DXIL has an instruction for it.
// run(spirv): -T cs_6_4 -enable-16bit-types
// compile(dxil): -T cs_6_4 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    half large = (half)hide(49152.0f);
    put(dot2add(half2(large, 2), half2(2, large), 1.0f)); // expect: 196609.0
}
// check(dxil): @dx.op.dot2AddHalf
