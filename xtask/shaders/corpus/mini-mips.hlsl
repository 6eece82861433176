// Four levels of an sRGB texture of odd size.
// run: -T cs_6_0 // dispatch: 128 64
// First level, count and texel size, register(b0) // data: 0 4 0.0009765625 0.001953125
// The texture, Texture2D register(t0) // image: 2049x1025 rgba16f // noise: 0.0 1.0
// A sampler, register(s0) // sampler: linear clamp
// Level 1, RWTexture2D register(u0) // image: 1024x512 rgba32f // expect: f32 _*4
// Level 2, RWTexture2D register(u1) // image: 512x256 rgba32f // expect: f32 _*4
// Level 3, RWTexture2D register(u2) // image: 256x128 rgba32f // expect: f32 _*4
// Level 4, RWTexture2D register(u3) // image: 128x64 rgba32f // expect: f32 _*4
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/GenerateMipsGammaOddCS.hlsl"
