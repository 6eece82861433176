// Adds bloom, maps the tones and packs the colour.
// run: -T cs_6_0 // dispatch: 256 128
// Texel size, bloom strength, white and brightness, register(b0) // data: 0.00048828125 0.0009765625 0.1 0.2 1000.0
// Exposure, StructuredBuffer register(t0) // data: 2.0
// Bloom, Texture2D register(t1) // image: 1024x512 rgba16f // noise: 0.0 1.0
// Colour, Texture2D register(t2) // image: 2048x1024 rgba16f // noise: 0.0 4.0
// A sampler, register(s0) // sampler: linear clamp
// Packed colour, RWTexture2D register(u0) // image: 2048x1024 r32u // expect: u32 _
// Luminance, RWTexture2D register(u1) // image: 2048x1024 r32f // expect: f32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/ToneMapCS.hlsl"
