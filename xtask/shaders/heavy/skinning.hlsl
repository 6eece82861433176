// Walks chains of bones, building each matrix from a quaternion.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 1536
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

float3x3 rotation(float4 q) {
    float3 twice = 2 * q.xyz;
    float3 square = twice * q.xyz, mixed = twice * q.yzx, turn = twice.zxy * q.w;
    return float3x3(1 - square.y - square.z, mixed.x - turn.x, mixed.z + turn.z,
                    mixed.x + turn.x, 1 - square.x - square.z, mixed.y - turn.y,
                    mixed.z - turn.z, mixed.y + turn.y, 1 - square.x - square.y);
}

float4x4 bone(uint number) {
    float3x3 r = rotation(normalize(float4(unit3(number) / 8, 1)));
    return float4x4(r[0], 0.01, r[1], 0, r[2], 0, 0, 0, 0, 1);
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float4x4 pose = bone(id);
    float4 rest = float4(unit3(id), 1);
    float reach = 0;
    for (uint i = 0; i < Settings[1]; ++i) {
        pose = mul(pose, bone(id + i));
        reach += length(mul(pose, rest).xyz) + determinant((float3x3)transpose(pose));
    }
    report(Results, Settings[0], id, reach);
}
