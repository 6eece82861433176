// Across the 2x2 target, `step` moves 1/16 of a texture a pixel: four texels of 64, which is level 2.
// A step 8 times as long asks for level 5, and one 16 times as short for level -2; only the first four exist.
// run: -T ps_6_0
// draw: vs 3
// tolerance: 0.02
// target: 2x2
Texture1D Line : register(t0);         // image: 64 levels=4
Texture1DArray Lines : register(t1);   // image: 64 layers=2 levels=4
Texture2D Plane : register(t2);        // image: 64x64 levels=4
Texture2DArray Planes : register(t3);  // image: 64x64 layers=2 levels=4
Texture3D Volume : register(t4);       // image: 64x8x8 levels=4
TextureCube Cube : register(t5);       // image: 64x64 levels=4
TextureCubeArray Cubes : register(t6); // image: 64x64 layers=12 levels=4
SamplerState Smooth : register(s0);    // sampler: linear mip-linear
#include "screen.hlsli"
#include "put.hlsli"

#define BOTH(texture, at) \
    float2(texture.CalculateLevelOfDetail(Smooth, at), texture.CalculateLevelOfDetailUnclamped(Smooth, at))

void main(Varyings input) {
    const float Scales[3] = {1, 8, 1.0 / 16};
    float2 levels[3][7];
    [unroll] for (int i = 0; i < 3; ++i) {
        float step = (input.uv.x - 0.5) / 8 * Scales[i];
        levels[i][0] = BOTH(Line, step);
        levels[i][1] = BOTH(Lines, step);
        levels[i][2] = BOTH(Plane, float2(step, 0.5));
        levels[i][3] = BOTH(Planes, float2(0.5, step));
        levels[i][4] = BOTH(Volume, float3(step, 0.5, 0.5));
        // A cube's face runs from -1 to 1.
        levels[i][5] = BOTH(Cube, float3(2 * step, 0, 1));
        levels[i][6] = BOTH(Cubes, float3(1, 2 * step, 0));
    }
    if (any(input.uv > 0.5)) return;

    for (int kind = 0; kind < 7; ++kind) {
        for (int scale = 0; scale < 3; ++scale) put(levels[scale][kind]);
    }
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
    // expect: (~2 ~2) (~3 ~5) (~0 ~-2)
}
