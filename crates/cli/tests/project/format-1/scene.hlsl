struct Light {
    float3 direction;
    uint flags;
};

cbuffer Frame : register(b0) {
    float4x4 transform;
    Light lights[LIGHTS];
};
Texture2D<float4> Albedo : register(t0);
SamplerState Linear : register(s0);
RWStructuredBuffer<Light> Visible : register(u0);

float4 vertex(float3 position : POSITION) : SV_Position {
    return mul(transform, float4(position, 1));
}

float4 pixel(float2 uv : TEXCOORD) : SV_Target {
    return Albedo.Sample(Linear, uv) * lights[1].direction.y;
}

[numthreads(8, 4, 1)]
void clear(uint index : SV_GroupIndex) {
    Visible[index] = lights[0];
}
