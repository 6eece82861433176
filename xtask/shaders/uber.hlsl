// A large shader: sixteen layers under eight lights, all unrolled.

#define LIBRARY engine
#include "library.hlsli"

Texture2DArray<float4> Maps : register(t0);
SamplerState State : register(s1);
cbuffer Material : register(b2) {
    uint4 Settings[16];
    float4 Lights[8];
};

float4 main(float2 uv : TEXCOORD, float3 view : VIEW) : SV_Target {
    float3 color = 0;
    [unroll] for (int i = 0; i < 16; ++i) {
        engine::Layer layer = engine::sampleLayer(Maps, State, Settings[i], uv);
        float3 lit = 0;
        [unroll] for (int j = 0; j < 8; ++j) lit += layer.shade(view, Lights[j].xyz) * Lights[j].w;
        color = lerp(color, lit, layer.coverage);
    }
    return float4(color, 1);
}
