// tolerance: 0.01
// run: -T cs_6_0
Texture1D Line : register(t0);         // image: 8
Texture2D Plane : register(t1);        // image: 8x8 levels=3
Texture2DArray Planes : register(t2);  // image: 8x8 layers=3
Texture3D Volume : register(t3);       // image: 8x8x4
TextureCube Cube : register(t4);       // image: 2x2
TextureCubeArray Cubes : register(t5); // image: 2x2 layers=12
Texture2D<float> Depth : register(t6); // image: 2x2 d32f // data: 0.2 0.4 0.6 0.8
SamplerState Nearest : register(s0);
SamplerState Smooth : register(s1);         // sampler: linear mip-linear
SamplerComparisonState Less : register(s2); // sampler: less
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    // The centre of texel (2, 5) of the first level.
    float2 uv = hide(float2(2.5, 5.5) / 8);
    put(Plane.SampleLevel(Nearest, uv, 0));                             // expect: f32 2 5 0 0
    put(Plane.SampleLevel(Nearest, uv, 1, int2(1, -2)));                // expect: f32 2 0 0 1
    put(Plane.SampleLevel(Smooth, uv + 0.5 / 8, 0));                    // expect: ~2.5 ~5.5 ~0 ~0
    put(Plane.SampleLevel(Smooth, uv, 0.5).w);                          // expect: ~0.5
    put(Plane.SampleGrad(Nearest, uv, float2(0.5, 0), float2(0, 0.5))); // expect: f32 0 1 0 2
    put(Line.SampleLevel(Nearest, uv.x, 0, 3));                         // expect: f32 5 0 0 0
    put(Planes.SampleLevel(Nearest, float3(uv, 2), 0));                 // expect: f32 2 5 2 0
    put(Volume.SampleLevel(Nearest, float3(uv, 0.9), 0));               // expect: f32 2 5 3 0
    put(Cube.SampleLevel(Nearest, hide(float3(0, -1, 0)), 0).z);        // expect: f32 3
    put(Cubes.SampleLevel(Nearest, hide(float4(0, 0, 1, 1)), 0).z);     // expect: f32 10

    // A gather runs anticlockwise from the bottom left of the four texels.
    float2 corner = hide(float2(3, 6) / 8);
    put(Plane.Gather(Nearest, corner));                   // expect: f32 2 3 3 2
    put(Plane.GatherGreen(Nearest, corner, int2(0, -2))); // expect: f32 4 4 3 3
    put(Planes.GatherBlue(Nearest, float3(corner, 1)));   // expect: f32 1 1 1 1

    put(Depth.SampleCmpLevelZero(Less, hide(float2(0.25, 0.25)), 0.3));             // expect: 0.0
    put(Depth.SampleCmpLevelZero(Less, hide(float2(0.25, 0.25)), 0.3, int2(1, 0))); // expect: 1.0
    put(Depth.GatherCmp(Less, hide(float2(0.5, 0.5)), 0.5));                        // expect: f32 1 1 0 0
}
