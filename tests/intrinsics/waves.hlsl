// Four threads are one wave on every device; x is -4, -1, 2 and 5.
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(4, 1, 1)]
void main(uint me : SV_GroupIndex) {
    int x = int(me) * 3 - 4;
    int4 reductions = int4(WaveActiveSum(x), WaveActiveProduct(x), WaveActiveMin(x), WaveActiveMax(x));
    uint3 bits = uint3(WaveActiveBitAnd(me | 4), WaveActiveBitOr(me), WaveActiveBitXor(me + 1));
    int3 prefixes = int3(WavePrefixSum(x), WavePrefixProduct(x), WavePrefixCountBits(x > 0));
    bool4 votes = bool4(WaveActiveAnyTrue(x > 4), WaveActiveAllTrue(x > 0), WaveActiveAllEqual(x), WaveIsFirstLane());
    uint3 lanes = uint3(WaveActiveBallot(x < 0).x, WaveActiveCountBits(x != 2), WaveGetLaneIndex());
    float2 pair = WaveReadLaneAt(float2(x, me), hide(1));
    int first = WaveReadLaneFirst(x);

    // The same call in two branches sees two sets of lanes.
    int divided;
    if (me % 2 == 1) divided = WaveActiveSum(x);
    else divided = WaveActiveSum(x);

    // The lanes that leave in one iteration are alone in its last block.
    uint together;
    for (;;) {
        if (WaveReadLaneFirst(me / 3) == me / 3) {
            together = WaveActiveCountBits(true);
            break;
        }
    }
    if (me != 3) return;

    put(reductions);       // expect: 2 40 -4 5
    put(bits);             // expect: 4 3 4
    put(prefixes);         // expect: -3 8 1
    put(votes);            // expect: 1 0 0 0
    put(lanes);            // expect: 3 3 3
    put(pair); put(first); // expect: -1.0 1.0 -4
    put(divided);          // expect: 4
    put(together);         // expect: 1
}
