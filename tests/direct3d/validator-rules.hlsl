// compile(dxil): -T ps_6_0
Texture2D Colors;
SamplerState Sampler;

float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    float4 sum = Colors.Sample(Sampler, uv, int2(8, 0)); // error: a texel offset must be from -8 to 7
    sum += Colors.Sample(Sampler, uv, offset); // error: a texel offset that is not constant needs shader model 6.7
    return sum;
}
