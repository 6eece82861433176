// Adds a smaller level of bloom, and blurs the sum.
// run: -T cs_6_0 // dispatch: 256 128
// Texel size and blend factor, register(b0) // data: 0.00048828125 0.0009765625 0.65
// This level, Texture2D register(t0) // image: 2048x1024 rgba16f // noise: 0.0 4.0
// The smaller one, Texture2D register(t1) // image: 1024x512 rgba16f // noise: 0.0 4.0
// A sampler, register(s1) // sampler: linear clamp
// Blurred, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*3
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/UpsampleAndBlurCS.hlsl"
