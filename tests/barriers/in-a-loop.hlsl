// A prefix sum: loads from groupshared memory must not be reused or moved across a barrier.
// run: -T cs_6_0
#include "put.hlsli"

groupshared uint Sums[32];

[numthreads(32, 1, 1)]
void main(uint me : SV_GroupIndex) {
    Sums[me] = me + 1;
    for (uint gap = 1; gap < hide(32u); gap *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint left = 0;
        if (me >= gap) left = Sums[me - gap];
        GroupMemoryBarrierWithGroupSync();
        Sums[me] += left;
    }
    if (me % 8 == 7) {
        seek(me / 8);
        put(Sums[me]); // expect: 36 136 300 528
    }
}
