// Marches through layered value noise, with a second march towards the sun.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 96
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

float corner(int3 cell) { return unit(cell.x + 157 * cell.y + 9973 * cell.z); }

float noise(float3 p) {
    int3 cell = floor(p);
    float3 t = smoothstep(0, 1, frac(p));
    float2 near = lerp(float2(corner(cell), corner(cell + int3(0, 1, 0))),
                       float2(corner(cell + int3(1, 0, 0)), corner(cell + int3(1, 1, 0))), t.x);
    float2 far = lerp(float2(corner(cell + int3(0, 0, 1)), corner(cell + int3(0, 1, 1))),
                      float2(corner(cell + int3(1, 0, 1)), corner(cell + 1)), t.x);
    return lerp(lerp(near.x, near.y, t.y), lerp(far.x, far.y, t.y), t.z);
}

float density(float3 p) {
    static const float3x3 twist = {0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64};
    float sum = 0, weight = 0.5;
    [unroll] for (int octave = 0; octave < 4; ++octave) {
        sum += weight * noise(p);
        p = 2 * mul(twist, p);
        weight /= 2;
    }
    return saturate(sum - 0.4);
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float3 direction = normalize(float3(id % 1024 / 1024.0, id / 1024 / 1024.0, 1));
    float light = 0, clear = 1;
    for (uint step = 0; step < Settings[1]; ++step) {
        float3 p = direction * (step * 0.1);
        float here = density(p);
        if (here > 0) light += clear * here * exp(-4 * density(p + 0.2));
        clear *= exp(-here * 0.3);
    }
    report(Results, Settings[0], id, light);
}
