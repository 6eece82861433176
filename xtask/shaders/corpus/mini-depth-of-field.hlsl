// Gathers three rings of samples, in one row of tiles that is visited many times.
// run: -T cs_6_0 // dispatch: 16384
// Focus, sizes and ranges, register(b0) // data: 0.1 0.1 0.0 0.2 0.000030517578125 0.03125 32768 32 16383 15 2048 2 0.00048828125 0.5 0 0 0.01 100.0 1.0 0.0
// Colour, Texture2D register(t0) // image: 16384x16 rgba16f // noise: 0.0 1.0
// Blur radius, weight and depth, Texture2D register(t1) // image: 16384x16 rgba16f // noise: 0.0 16.0
// Classes of tiles, Texture2D register(t2) // image: 2048x2 rgba16f // noise: 4.0 16.0
// The tiles to do, StructuredBuffer register(t3) // noise: 0 2048 16384
// Blurred, RWTexture2D register(u0) // image: 16384x16 rgba32f // expect: f32 _*3
// Alpha, RWTexture2D register(u1) // image: 16384x16 r32f // expect: f32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/DoFPass2CS.hlsl"
