// run: -T cs_6_8
Texture2D<float4> Plane : register(t0); // image: 2x2 // data: f32 1 0 0 5  2 0 0 6  3 0 0 7  4 0 0 8
// The second level holds 0.9.
Texture2D<float> Depth : register(t1); // image: 2x2 levels=2 d32f // data: 0.2 0.4 0.6 0.8 0.9
Texture2DMS<float4> Samples : register(t2); // image: 1x1 samples=4
SamplerState Nearest : register(s0);
SamplerComparisonState Less : register(s1); // sampler: less
#include "put.hlsli"

[numthreads(2, 2, 1)]
void main(uint id : SV_GroupIndex) {
    // A whole texture lies between neighbours, which is level 1 before the bias.
    float2 spread = 0.25 + float2(id % 2, id / 2);
    float2 biased = float2(Depth.SampleCmpBias(Less, spread, 0.5, 0), Depth.SampleCmpBias(Less, spread, 0.5, -1));
    if (id != 0) return;
    put(biased); // expect: 1.0 0.0

    float2 middle = hide(float2(0.5, 0.5)), corner = hide(float2(0.25, 0.25));
    put(Plane.GatherRed(Nearest, middle));                                      // expect: f32 3 4 2 1
    put(Plane.GatherAlpha(Nearest, middle));                                    // expect: f32 7 8 6 5
    put(Depth.GatherCmpRed(Less, middle, 0.5));                                 // expect: f32 1 1 0 0
    put(Depth.SampleCmpLevel(Less, corner, 0.5, 0));                            // expect: 0.0
    put(Depth.SampleCmpLevel(Less, corner, 0.5, 1));                            // expect: 1.0
    put(Depth.SampleCmpGrad(Less, corner, 0.5, float2(0.5, 0), float2(0, 0.5))); // expect: 0.0
    put(Depth.SampleCmpGrad(Less, corner, 0.5, float2(1, 0), float2(0, 1)));     // expect: 1.0
    put(Samples.GetSamplePosition(hide(1)));                                    // expect: 0.375 -0.125
}
