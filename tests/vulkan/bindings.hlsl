// compile(spirv): -T ps_6_0 -fvk-t-shift 10 0 -fvk-t-shift 20 1 -fvk-u-shift 1 all
[[vk::binding(0)]] Texture2D Explicit : register(t7);
Texture2D Unused;
Texture2D Shifted : register(t1);
Texture2D InSpace : register(t1, space1);
RWStructuredBuffer<float> Counted : register(u1);
float Loose;
SamplerState Automatic;
Texture2D SpaceOnly : register(space1);

float4 main() : SV_Target {
    float4 sum = Explicit.Sample(Automatic, 0);
    sum += Shifted[uint2(0, 0)];
    sum += InSpace[uint2(0, 0)];
    sum += SpaceOnly[uint2(0, 0)];
    Counted[Counted.IncrementCounter()] = 1;
    return sum * Loose;
}
// check: OpDecorate %Explicit Binding 0
// check: OpDecorate %Shifted Binding 11
// check: OpDecorate %InSpace DescriptorSet 1
// check: OpDecorate %InSpace Binding 21
// check: OpDecorate %counter_var_Counted Binding 5
// check: OpDecorate %Counted Binding 2
// check: OpDecorate %_Globals Binding 3
// check: OpDecorate %Automatic Binding 4
// check: OpDecorate %SpaceOnly DescriptorSet 1
// check: OpDecorate %SpaceOnly Binding 0
// absent: %Unused
