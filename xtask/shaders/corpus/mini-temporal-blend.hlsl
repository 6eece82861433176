// Temporal anti-aliasing.
// run: -T cs_6_0 // dispatch: 128 128
// Texel size, blend factor, speed limit and jitter, register(b1) // data: 0.00048828125 0.0009765625 1.0 0.015625 0.25 -0.25
// Packed velocity, Texture2D register(t0) // image: 2048x1024 r32u // noise: 0 48
// Colour, Texture2D register(t1) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// History, Texture2D register(t2) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// Depth, Texture2D register(t3) // image: 2048x1024 r32f // noise: 0.2 0.4
// Earlier depth, Texture2D register(t4) // image: 2048x1024 r32f // noise: 0.25 0.45
// A sampler, register(s0) // sampler: linear clamp
// A sampler, register(s1) // sampler: clamp
// New history, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*4
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/TemporalBlendCS.hlsl"
