// compile: -T ps_6_7
Texture2D<uint> Counts;
SamplerComparisonState State;

float main(float2 uv : UV) : SV_Target {
    return Counts.SampleCmp(State, uv, 0.5); // error: only a texture of floats can be sampled with a comparison
}
