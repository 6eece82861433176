// Microfacet shading under many lights of three kinds.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 2048
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

static const float PI = 3.14159265;

struct Surface {
    float3 position, normal, albedo;
    float roughness, metal;

    float3 shade(float3 toEye, float3 toLight) {
        float3 halfway = normalize(toEye + toLight);
        float facing = saturate(dot(normal, toLight)), seen = abs(dot(normal, toEye)) + 0.01;
        float alpha2 = pow(roughness, 4), cosine = saturate(dot(normal, halfway));
        float lobe = cosine * cosine * (alpha2 - 1) + 1;
        float visibility = 0.5 / (facing * sqrt(seen * seen * (1 - alpha2) + alpha2) +
                                  seen * sqrt(facing * facing * (1 - alpha2) + alpha2));
        float3 fresnel = lerp(lerp(0.04, albedo, metal), 1, pow(saturate(1 - dot(toEye, halfway)), 5));
        return facing * ((1 - metal) * albedo / PI + fresnel * visibility * alpha2 / (PI * lobe * lobe));
    }
};

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Surface surface = {unit3(id), normalize(unit3(~id) + 0.1), unit3(id + 7), 0.4 + unit(id) / 2, unit(id + 1)};
    float3 toEye = normalize(4 - surface.position), color = 0;
    for (uint i = 0; i < Settings[1]; ++i) {
        float3 toLight = 2 + 4 * unit3(i) - surface.position;
        float strength = 1;
        switch (i % 3) {
        case 0: strength = smoothstep(0.2, 0.8, normalize(toLight).y);
        case 1: strength /= dot(toLight, toLight); break;
        }
        color += strength * surface.shade(toEye, normalize(toLight));
    }
    report(Results, Settings[0], id, dot(color, 1));
}
