// Screen-space ambient occlusion.
// run: -T cs_6_0 // dispatch: 128 64
// Inverse thicknesses, weights, texel size, fade and accent, register(b1) // data: 40.0*12 0.083*12 0.00048828125 0.0009765625 -0.4 0.9
// Depth, Texture2D register(t0) // image: 2048x1024 r32f // noise: 0.2 0.4
// A sampler, register(s1) // sampler: linear clamp
// Occlusion, RWTexture2D register(u0) // image: 2048x1024 r32f // expect: f32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/AoRender2CS.hlsl"
