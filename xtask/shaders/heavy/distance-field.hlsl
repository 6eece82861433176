// Sphere-traces a blended distance field and sums the glow along the way.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 768
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

struct Hit {
    float distance;
    float tint;
};

Hit blend(Hit a, Hit b) {
    float t = saturate(0.5 + 2 * (b.distance - a.distance));
    Hit hit = {lerp(b.distance, a.distance, t) - 0.25 * t * (1 - t), lerp(b.tint, a.tint, t)};
    return hit;
}

Hit scene(float3 p) {
    float3 q = abs(p - float3(0.6, 0.2, 3)) - 0.4;
    Hit box = {length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0), 1};
    Hit ring = {length(float2(length(p.xz - float2(0, 3)) - 1, p.y)) - 0.2, 2};
    Hit ground = {p.y + 1 + 0.05 * sin(3 * p.x) * cos(3 * p.z), 3};
    Hit all = blend(blend(box, ring), ground);
    for (int i = 0; i < 3; ++i) {
        Hit ball = {distance(p, float3(i - 1, 0.8, 4)) - 0.3, 4 + i};
        all = blend(all, ball);
    }
    return all;
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float3 direction = normalize(float3(id % 1024 / 512.0 - 1, id / 1024 / 512.0 - 1, 1.5));
    float travelled = 0, glow = 0;
    for (uint step = 0; step < Settings[1]; ++step) {
        Hit hit = scene(direction * travelled);
        glow += hit.tint / (1 + 8 * abs(hit.distance));
        travelled += clamp(hit.distance, 0, 1) * 0.01;
    }
    report(Results, Settings[0], id, glow);
}
