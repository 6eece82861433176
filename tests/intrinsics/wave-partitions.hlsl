// lavapipe lacks the extension that these need in SPIR-V. For DXIL, dxil-spirv writes them as loops.
// run(dxil): -T cs_6_5
#include "put.hlsli"

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    // Lane 6 comes after lanes 0, 2 and 4 of its partition, which hold 3, 5 and 7.
    uint4 mask = WaveMatch(id % 2);
    uint x = id + 3;
    uint2 arithmetic = uint2(WaveMultiPrefixSum(x, mask), WaveMultiPrefixProduct(x, mask));
    uint3 bits = uint3(WaveMultiPrefixBitAnd(x, mask), WaveMultiPrefixBitOr(x, mask), WaveMultiPrefixBitXor(x + 1, mask));
    uint count = WaveMultiPrefixCountBits(x > 3, mask);
    if (id == 6) {
        put(mask);       // expect: 0x55 0 0 0
        put(arithmetic); // expect: 15 105
        put(bits);       // expect: 1 7 10
        put(count);      // expect: 2
    }
}
