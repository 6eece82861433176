// The validator takes the flag for comparing with a bias or a gradient from a function's last sample.
// compile(dxil): -T ps_6_8
// compile(dxil): -T lib_6_8
// absent: SampleCmp with gradient or bias
Texture2D<float> Depth;
SamplerState Plain;
SamplerComparisonState Compare;

[shader("pixel")]
float main(float2 uv : UV) : SV_Target { return Depth.SampleCmpBias(Compare, uv, 0, 1) + Depth.Sample(Plain, uv); }
