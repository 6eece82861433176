// A separable Gaussian blur through groupshared memory.
// run: -T cs_6_0 // dispatch: 256 128
// Colour, Texture2D register(t0) // image: 2048x1024 rgba16f // noise: 0.0 4.0
// Blurred, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*3
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/BlurCS.hlsl"
