// A wide edge-preserving blur over a groupshared tile of packed halves.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 48
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

static const float Weights[5] = {0.227, 0.194, 0.121, 0.054, 0.016};
groupshared uint2 Tile[24][24];

float4 fetch(int2 at) {
    uint2 packed = Tile[at.y + 4][at.x + 4];
    return f16tof32(uint4(packed, packed >> 16));
}

[numthreads(16, 16, 1)]
void main(uint group : SV_GroupID, uint2 at : SV_GroupThreadID, uint lane : SV_GroupIndex) {
    float brightness = 0;
    for (uint frame = 0; frame < Settings[1]; ++frame) {
        for (uint i = lane; i < 24 * 24; i += 256) {
            uint seed = (group + frame) * 1024 + i;
            uint4 halves = f32tof16(floor(float4(unit3(seed), unit(~seed)) * 256) / 256);
            Tile[i / 24][i % 24] = halves.xy | halves.zw << 16;
        }
        GroupMemoryBarrierWithGroupSync();
        float4 centre = fetch(at), sum = 0;
        for (int y = -4; y <= 4; ++y) {
            for (int x = -4; x <= 4; ++x) {
                float4 texel = fetch(int2(at) + int2(x, y));
                sum += float4(texel.rgb, 1) * Weights[abs(x)] * Weights[abs(y)] * exp2(-8 * abs(texel.a - centre.a));
            }
        }
        brightness += dot(sum.rgb / sum.a, float3(0.2126, 0.7152, 0.0722));
        GroupMemoryBarrierWithGroupSync();
    }
    report(Results, Settings[0], group * 256 + lane, brightness);
}
