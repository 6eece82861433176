// Gravity between particles, a tile at a time through groupshared memory.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 96
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

groupshared float4 Tile[256];

float3 pull(float3 at, float4 body) {
    float3 offset = body.xyz - at;
    float inverse = rsqrt(dot(offset, offset) + 0.01);
    return offset * (body.w * inverse * inverse * inverse);
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    float3 at = unit3(id), force = 0;
    for (uint tile = 0; tile < Settings[1]; ++tile) {
        Tile[lane] = float4(unit3(tile * 256 + lane), 1);
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < 256; ++i) force += pull(at, Tile[i]);
        GroupMemoryBarrierWithGroupSync();
    }
    report(Results, Settings[0], id, length(force));
}
