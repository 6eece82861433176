// compile(spirv): -T ps_6_0
cbuffer Scene : register(b0) { float scale; };
Texture2D Albedo : register(t0); // warning: 'Albedo' and 'Scene' are both at set 0, binding 0
Texture2D Unused : register(t0);

// One combined image sampler.
Texture2D Detail : register(t1);
SamplerState Smp : register(s1);

// Two views of one buffer.
[[vk::binding(2)]] ByteAddressBuffer Raw;
[[vk::binding(2)]] StructuredBuffer<float> Typed;

[[vk::binding(3)]] StructuredBuffer<float> First;
[[vk::binding(3)]] StructuredBuffer<float> Second; // warning: 'Second' and 'First' are both at set 0, binding 3

float4 main() : SV_Target {
    return scale * Albedo[uint2(0, 0)] + Detail.Sample(Smp, 0) + Raw.Load<float>(0) + Typed[0] + First[0] + Second[0];
}
