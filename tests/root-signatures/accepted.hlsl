// compile(dxil): -T ps_6_0
// compile(dxil): -T ps_6_0 -force-rootsig-ver rootsig_1_0
// compile(dxil): -T ps_6_6 -rootsig-define SIGNATURE
#define SIGNATURE \
    "RootConstants(b0, num32BitConstants = 4), SRV(t0, space = 1), " \
    "DescriptorTable(SRV(t0, numDescriptors = unbounded), visibility = SHADER_VISIBILITY_PIXEL), " \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT)"

cbuffer Tint : register(b0) { float4 Color; };
StructuredBuffer<uint> Indices : register(t0, space1);
Texture2D Textures[] : register(t3);
Texture2D Unused : register(t0, space7);
SamplerState Nearest : register(s0);

[RootSignature(SIGNATURE)]
float4 main(float2 uv : TEXCOORD) : SV_Target { return Color * Textures[Indices[0]].Sample(Nearest, uv); }
