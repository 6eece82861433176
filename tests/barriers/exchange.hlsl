// Each round, a thread reads what a thread of another wave has just written.
// A barrier without a group sync orders only a thread's own accesses, so one with a sync follows it.
// run: -T cs_6_0
globallycoherent RWStructuredBuffer<uint> Device : register(u1); // data: 0*64
#include "put.hlsli"

groupshared uint Shared[64];

[numthreads(64, 1, 1)]
void main(uint me : SV_GroupIndex) {
    uint other = (me + 37) % 64;
    uint seen[6];

    Shared[me] = me + 100;
    GroupMemoryBarrierWithGroupSync();
    seen[0] = Shared[other];

    Device[me] = me + 200;
    DeviceMemoryBarrierWithGroupSync();
    seen[1] = Device[other];

    AllMemoryBarrierWithGroupSync();
    Shared[me] = me + 300;
    Device[me] = me + 1000;
    AllMemoryBarrierWithGroupSync();
    seen[2] = Shared[other] + Device[other];

    AllMemoryBarrierWithGroupSync();
    Shared[me] = me + 400;
    GroupMemoryBarrier();
    Device[me] = me + 500;
    DeviceMemoryBarrier();
    InterlockedAdd(Shared[me], 1000);
    AllMemoryBarrier();
    seen[3] = Shared[me];
    AllMemoryBarrierWithGroupSync();
    seen[4] = Shared[other];
    seen[5] = Device[other];

    if (me == 0 || me == 63) {
        seek(me == 0 ? 0 : 6);
        for (int i = 0; i < 6; ++i) put(seen[i]);
        // expect: 137 237 1374 1400 1437 537
        // expect: 136 236 1372 1463 1436 536
    }
}
