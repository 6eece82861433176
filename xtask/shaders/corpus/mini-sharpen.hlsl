// Sharpens the result of temporal anti-aliasing.
// run: -T cs_6_0 // dispatch: 256 128
// Weights, register(b0) // data: 1.5 0.125
// History, Texture2D register(t0) // image: 2048x1024 rgba16f // noise: 0.2 1.0
// Colour, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*3
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/SharpenTAACS.hlsl"
