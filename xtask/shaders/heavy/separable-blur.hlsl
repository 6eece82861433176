// One pass of a wide blur, over a groupshared row of four-component texels.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 256
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

static const uint RADIUS = 16;
groupshared float4 Row[256 + 2 * RADIUS];

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    float4 texel = float4(unit3(id), 1);
    for (uint round = 0; round < Settings[1]; ++round) {
        Row[lane + RADIUS] = texel;
        if (lane < 2 * RADIUS) Row[lane < RADIUS ? lane : lane + 256] = texel;
        GroupMemoryBarrierWithGroupSync();
        texel = 0;
        [unroll] for (uint tap = 0; tap <= 2 * RADIUS; ++tap) {
            float weight = RADIUS + 1 - abs((float)tap - RADIUS);
            texel += Row[lane + tap] * (weight / ((RADIUS + 1) * (RADIUS + 1)));
        }
        GroupMemoryBarrierWithGroupSync();
    }
    report(Results, Settings[0], id, dot(texel, 1));
}
