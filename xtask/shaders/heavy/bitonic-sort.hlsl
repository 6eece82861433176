// Sorts 512 keys in groupshared memory, again and again.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 48
RWStructuredBuffer<uint> Results : register(u0); // expect: _*256
#include "common.hlsli"

groupshared uint Keys[512];

void order(inout uint low, inout uint high) {
    uint least = min(low, high);
    high = max(low, high);
    low = least;
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint digest = id;
    for (uint round = 0; round < Settings[1]; ++round) {
        Keys[lane] = hash(digest);
        Keys[lane + 256] = hash(~digest);
        for (uint size = 2; size <= 512; size <<= 1) {
            for (uint gap = size / 2; gap > 0; gap /= 2) {
                GroupMemoryBarrierWithGroupSync();
                uint first = (lane & ~(gap - 1)) << 1 | (lane & (gap - 1));
                if (first & size) order(Keys[first + gap], Keys[first]);
                else order(Keys[first], Keys[first + gap]);
            }
        }
        GroupMemoryBarrierWithGroupSync();
        digest += Keys[lane];
    }
    report(Results, Settings[0], id, digest);
}
