// compile: -T vs_6_0 -Wcbuffer-layout
cbuffer Same : register(b0) { float3 a; float b; float4x4 c; float4 d[2]; };
cbuffer Differs : register(b1) {
    float e[2];
    float f; // warning: the offset of 'f' is 32 on Vulkan, but 20 on Direct3D
    float g;
};
struct Inner {
    float2x2 h;
    float i; // warning: the offset of 'i' is 32 on Vulkan, but 24 on Direct3D
};
cbuffer Nested : register(b2) { Inner inner; };

float4 main() : SV_Position { return b + g + inner.i; }
