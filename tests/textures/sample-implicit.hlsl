// A pixel covers four texels each way, so the level is 2.
// run: -T ps_6_0
// draw: vs 3
// target: 2x2
Texture2D Plane : register(t0);        // image: 8x8 levels=4
Texture2D<float> Depth : register(t1); // image: 2x2 d32f // data: 0.2 0.4 0.6 0.8
SamplerState Nearest : register(s0);
SamplerComparisonState Less : register(s1); // sampler: less
#include "screen.hlsli"
#include "put.hlsli"

void main(Varyings input) {
    float4 plain = Plane.Sample(Nearest, input.uv);
    float4 moved = Plane.Sample(Nearest, input.uv, int2(-1, 0));
    float biased = Plane.SampleBias(Nearest, input.uv, -1).w;
    float compared = Depth.SampleCmp(Less, input.uv, 0.7);
    float product = input.position.x * input.position.y;
    float4 slopes = float4(ddx(input.uv.x), ddy(3 * input.uv.y), ddx_fine(product), fwidth(input.uv.x - input.uv.y));
    if (any(input.uv < 0.5)) return;

    put(plain);    // expect: f32 1 1 0 2
    put(moved);    // expect: f32 0 1 0 2
    put(biased);   // expect: f32 1
    put(compared); // expect: f32 1
    put(slopes);   // expect: ~0.5 ~1.5 ~1.5 ~1
}
