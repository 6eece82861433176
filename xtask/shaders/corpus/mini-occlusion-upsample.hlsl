// Blurs ambient occlusion and doubles its size, guided by depth.
// run: -T cs_6_0 // dispatch: 128 64
// Texel sizes, noise filter, step and tolerances, register(b1) // data: 0.0009765625 0.001953125 0.00048828125 0.0009765625 0.999 1.875 0.96 0.0001
// Small depth, Texture2D register(t0) // image: 1024x512 r32f // noise: 0.2 0.4
// Large depth, Texture2D register(t1) // image: 2048x1024 r32f // noise: 0.2 0.4
// Small occlusion, Texture2D register(t2) // image: 1024x512 r32f // noise: 0.0 1.0
// Its second estimate, Texture2D register(t3) // image: 1024x512 r32f // noise: 0.0 1.0
// Large occlusion, Texture2D register(t4) // image: 2048x1024 r32f // noise: 0.0 1.0
// A sampler, register(s0) // sampler: linear clamp
// Occlusion, RWTexture2D register(u0) // image: 2048x1024 r32f // expect: f32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/AoBlurUpsamplePreMinBlendOutCS.hlsl"
