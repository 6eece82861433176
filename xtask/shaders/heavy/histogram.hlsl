// Counts into groupshared bins with atomics, and scans them with wave operations.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 768
RWStructuredBuffer<uint> Results : register(u0); // expect: _*256
#include "common.hlsli"

groupshared uint Bins[256], Totals[64];

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint digest = id, wave = lane / WaveGetLaneCount();
    for (uint round = 0; round < Settings[1]; ++round) {
        Bins[lane] = 0;
        GroupMemoryBarrierWithGroupSync();
        uint bits = hash(digest);
        [unroll] for (uint i = 0; i < 4; ++i) InterlockedAdd(Bins[bits >> (8 * i) & 255], 1);
        GroupMemoryBarrierWithGroupSync();
        uint before = WavePrefixSum(Bins[lane]), total = WaveActiveSum(Bins[lane]);
        if (WaveIsFirstLane()) Totals[wave] = total;
        GroupMemoryBarrierWithGroupSync();
        for (uint earlier = 0; earlier < wave; ++earlier) before += Totals[earlier];
        digest = digest * 31 + before;
    }
    report(Results, Settings[0], id, digest);
}
