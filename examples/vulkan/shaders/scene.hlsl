// Textured boxes under a sun.

struct Frame {
    row_major float4x4 world_to_clip;
    float3 to_sun;
    float ambient;
};

struct Box {
    float3 center;
    float texture_scale;
    float3 half_size;
    float3 tint;
};

ConstantBuffer<Frame> frame;
Texture2D<float4> albedo;
SamplerState trilinear;
[[vk::push_constant]] Box box;

struct Surface {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
    nointerpolation float3 normal : NORMAL;
};

Surface vertex(float3 corner : POSITION, float3 normal : NORMAL) {
    float3 offset = corner * box.half_size;
    Surface surface;
    surface.position = mul(frame.world_to_clip, float4(box.center + offset, 1));
    surface.uv = box.texture_scale * (normal.x != 0 ? offset.zy : normal.y != 0 ? offset.xz : offset.xy);
    surface.normal = normal;
    return surface;
}

float4 pixel(Surface surface) : SV_Target {
    float light = frame.ambient + saturate(dot(surface.normal, frame.to_sun));
    return float4(albedo.Sample(trilinear, surface.uv).rgb * box.tint * light, 1);
}
