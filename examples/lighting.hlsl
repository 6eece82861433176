// A physically based pixel shader: a normal-mapped surface under a shadowed sun and some point lights.

struct PointLight {
    float3 position;
    float radius;
    float3 color;
    float intensity;
};

cbuffer Frame : register(b0) {
    float4x4 WorldToShadow;
    float3 Eye;
    uint LightCount;
    float3 SunDirection;
    float ShadowTexel;
    float3 SunColor;
    float Exposure;
};

Texture2D<float4> BaseColor : register(t1);
Texture2D<float2> Normals : register(t2);
Texture2D<float2> RoughnessMetalness : register(t3);
Texture2D<float> ShadowMap : register(t4);
StructuredBuffer<PointLight> Lights : register(t5);
SamplerState Anisotropic : register(s6);
SamplerComparisonState ShadowSampler : register(s7);

static const float Pi = 3.14159265;

struct Fragment {
    float4 clip : SV_Position;
    float3 world : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD;
};

struct Surface {
    float3 normal;
    float3 diffuse;
    float3 specular;
    float roughness;

    // The light that leaves towards `view` for each unit that arrives from `light`.
    float3 reflectance(float3 view, float3 light) {
        float3 halfway = normalize(view + light);
        float nl = saturate(dot(normal, light));
        float nv = max(dot(normal, view), 1e-4);
        float nh = saturate(dot(normal, halfway));
        float alpha = roughness * roughness;
        float spread = nh * nh * (alpha * alpha - 1) + 1;
        float distribution = alpha * alpha / (Pi * spread * spread);
        float visibility = 0.5 / lerp(2 * nl * nv, nl + nv, alpha);
        float3 fresnel = specular + (1 - specular) * pow(1 - saturate(dot(view, halfway)), 5);
        return (diffuse / Pi + distribution * visibility * fresnel) * nl;
    }
};

Surface surfaceAt(Fragment fragment) {
    float4 base = BaseColor.Sample(Anisotropic, fragment.uv);
    clip(base.a - 0.5);
    float2 material = RoughnessMetalness.Sample(Anisotropic, fragment.uv);
    float2 slope = Normals.Sample(Anisotropic, fragment.uv) * 2 - 1;
    float3 bitangent = cross(fragment.normal, fragment.tangent.xyz) * fragment.tangent.w;
    float3x3 frame = float3x3(fragment.tangent.xyz, bitangent, fragment.normal);

    Surface surface;
    surface.normal = normalize(mul(float3(slope, sqrt(saturate(1 - dot(slope, slope)))), frame));
    surface.diffuse = base.rgb * (1 - material.y);
    surface.specular = lerp(0.04, base.rgb, material.y);
    surface.roughness = max(material.x, 0.05);
    return surface;
}

float sunlight(float3 world) {
    float3 at = mul(WorldToShadow, float4(world, 1)).xyz;
    float lit = 0;
    [unroll] for (int y = -1; y <= 1; ++y) {
        [unroll] for (int x = -1; x <= 1; ++x) {
            lit += ShadowMap.SampleCmpLevelZero(ShadowSampler, at.xy + float2(x, y) * ShadowTexel, at.z);
        }
    }
    return lit / 9;
}

float4 main(Fragment fragment) : SV_Target {
    Surface surface = surfaceAt(fragment);
    float3 view = normalize(Eye - fragment.world);
    float3 color = surface.reflectance(view, SunDirection) * SunColor * sunlight(fragment.world);

    for (uint i = 0; i < LightCount; ++i) {
        PointLight light = Lights[i];
        float3 offset = light.position - fragment.world;
        float range = length(offset);
        if (range > light.radius) continue;
        float falloff = smoothstep(light.radius, 0, range) / (range * range + 1);
        color += surface.reflectance(view, offset / range) * light.color * light.intensity * falloff;
    }

    color *= Exposure;
    return float4(color / (1 + color), 1);
}
