// Averages a sky over a cone of directions, which come from a Hammersley sequence.
// run: -T cs_6_0 // dispatch: 4096
cbuffer Sky : register(b0) { // data: 0.2 0.4 0.9 2.0  1.0 0.9 0.7 8.0  0.0 0.6 0.8 1
    float3 Zenith;
    float Exposure;
    float3 SunColor;
    float SunPower;
    float3 ToSun;
    bool HasSun;
};
StructuredBuffer<uint> Settings : register(t0); // data: 4096 2048
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

float radical_inverse(uint bits) {
    bits = (bits << 16) | (bits >> 16);
    bits = ((bits & 0x55555555) << 1) | ((bits & 0xaaaaaaaa) >> 1);
    bits = ((bits & 0x33333333) << 2) | ((bits & 0xcccccccc) >> 2);
    bits = ((bits & 0x0f0f0f0f) << 4) | ((bits & 0xf0f0f0f0) >> 4);
    bits = ((bits & 0x00ff00ff) << 8) | ((bits & 0xff00ff00) >> 8);
    return bits / 4294967296.0;
}

float3 sky(float3 direction) {
    float3 color = Zenith * (1 + direction.y) * Exposure;
    if (HasSun) color += SunColor * pow(saturate(dot(direction, ToSun)) + 0.01, SunPower) * Exposure;
    return color;
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float3 normal = normalize(unit3(id) + 0.5), sum = 0;
    for (uint i = 0; i < Settings[1]; ++i) {
        float radius = sqrt(radical_inverse(i + id)), angle = 6.2831853 * i / Settings[1];
        float3 direction = normalize(normal + 0.5 * radius * float3(cos(angle), 0, sin(angle)));
        sum += sky(direction) * dot(direction, normal) * (1 - radius);
    }
    report(Results, Settings[0], id, dot(sum, 1));
}
