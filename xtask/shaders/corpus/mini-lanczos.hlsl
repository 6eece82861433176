// Doubles the size of a frame with a Lanczos filter.
// run: -T cs_6_0 // dispatch: 128 64
// Inverse scale, register(b0) // data: 0.5 0.5
// Colour, Texture2D register(t0) // image: 1024x512 rgba16f // noise: 0.0 1.0
// Enlarged, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*3
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/LanczosCS.hlsl"
