// Transforms 512 points forwards and back in groupshared memory.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 256
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

groupshared float2 Points[512];

float2 times(float2 a, float2 b) { return float2(a.x * b.x - a.y * b.y, dot(a, b.yx)); }

void transform(uint lane, float sign) {
    for (uint span = 1; span < 512; span *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint k = lane & (span - 1);
        float2 twiddle;
        sincos(sign * 3.14159265 * k / span, twiddle.y, twiddle.x);
        float2 even = Points[lane], odd = times(Points[lane + 256], twiddle);
        GroupMemoryBarrierWithGroupSync();
        Points[2 * lane - k] = (even + odd) * sqrt(0.5);
        Points[2 * lane - k + span] = (even - odd) * sqrt(0.5);
    }
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    Points[lane] = 1 + unit3(id).xy;
    Points[lane + 256] = 1 + unit3(~id).xy;
    for (uint i = 0; i < Settings[1]; ++i) transform(lane, i % 2 ? 1 : -1);
    GroupMemoryBarrierWithGroupSync();
    report(Results, Settings[0], id, length(Points[lane]));
}
