// Keeps the bright parts of a frame, at half its size.
// run: -T cs_6_0 // dispatch: 128 64
// Texel size and threshold, register(b0) // data: 0.0009765625 0.001953125 2.0
// Colour, Texture2D register(t0) // image: 2048x1024 rgba16f // noise: 0.0 4.0
// Exposure, StructuredBuffer register(t1) // data: 2.0 0.5 2.0 0.0 -12.0 4.0 16.0 0.0625
// A sampler, register(s0) // sampler: linear clamp
// Bloom, RWTexture2D register(u0) // image: 1024x512 rgba32f // expect: f32 _*3
// Luminance, RWTexture2D register(u1) // image: 1024x512 r32u // expect: u32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/BloomExtractAndDownsampleHdrCS.hlsl"
