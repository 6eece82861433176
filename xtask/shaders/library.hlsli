// A piece of an engine's library. It has no guard: each inclusion makes a copy in the namespace LIBRARY.

#define SQUARE(x) ((x) * (x))
#define DEFINE_REMAP(T) \
    T remap(T x, T from, T to) { return saturate((x - from) / (to - from)); }

namespace LIBRARY {

DEFINE_REMAP(float)
DEFINE_REMAP(float2)
DEFINE_REMAP(float3)

uint scramble(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28) + 4)) ^ x) * 277803737u;
    return (x >> 22) ^ x;
}

float lattice(int2 cell) { return scramble(cell.x + scramble(cell.y)) / 4294967296.0; }

float valueNoise(float2 p) {
    int2 cell = int2(floor(p));
    float2 t = smoothstep(0.0, 1.0, frac(p));
    float low = lerp(lattice(cell), lattice(cell + int2(1, 0)), t.x);
    float high = lerp(lattice(cell + int2(0, 1)), lattice(cell + 1), t.x);
    return lerp(low, high, t.y);
}

float turbulence(float2 p) {
    float sum = 0;
    [unroll] for (int octave = 0; octave < 3; ++octave) {
        sum += valueNoise(p) / (2u << octave);
        p = mul(float2x2(1.6, 1.2, -1.2, 1.6), p);
    }
    return sum;
}

float4 unpackColor(uint bits) { return float4(bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24) / 255; }

float3 unpackNormal(float2 folded) {
    float3 n = float3(folded, 1 - abs(folded.x) - abs(folded.y));
    n.xy -= sign(n.xy) * saturate(-n.z);
    return normalize(n);
}

float3 rotate(float4 q, float3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

struct Layer {
    float3 albedo;
    float3 normal;
    float roughness;
    float coverage;

    float3 shade(float3 view, float3 light) {
        float3 halfway = normalize(view + light);
        float alpha = SQUARE(roughness);
        float lobe = SQUARE(alpha) / SQUARE(SQUARE(dot(normal, halfway)) * (SQUARE(alpha) - 1) + 1);
        float fresnel = 0.04 + 0.96 * exp2(-8.0 * saturate(dot(view, halfway)));
        return (albedo + lobe * fresnel) * saturate(dot(normal, light));
    }
};

Layer sampleLayer(Texture2DArray<float4> maps, SamplerState state, uint4 settings, float2 uv) {
    float2 at = uv * f16tof32(settings.xx >> uint2(0, 16));
    float4 surface = maps.Sample(state, float3(at, settings.y));
    Layer layer;
    layer.albedo = unpackColor(settings.z).rgb * surface.a;
    layer.normal = unpackNormal(surface.xy * 2 - 1);
    layer.roughness = surface.z;
    layer.coverage = 1;
    if (settings.w & 1) layer.coverage = remap(turbulence(at), 0.3, 0.6);
    if (settings.w & 2) layer.normal = rotate(unpackColor(settings.w), layer.normal);
    switch (settings.w >> 2 & 3) {
    case 1: layer.albedo = sqrt(layer.albedo); break;
    case 2: layer.albedo *= layer.roughness; break;
    case 3: layer.roughness = 1 - layer.roughness; break;
    }
    return layer;
}

}

#undef LIBRARY
