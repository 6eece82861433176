// Compresses a texture to BC3.
// run: -T cs_6_0 -Wno-conversion // dispatch: 64 64
// The texture, Texture2D register(t0) // image: 2048x2048 rgba16f // noise: 0.0 1.0
// A sampler, register(s100) // sampler: linear clamp
// A sampler, register(s103) // sampler: clamp
// Blocks, RWTexture2D register(u0) // image: 512x512 rgba32u // expect: u32 _*4
#include "wicked.hlsli"
#include "WickedEngine/WickedEngine/shaders/blockcompressCS_BC3.hlsl"
