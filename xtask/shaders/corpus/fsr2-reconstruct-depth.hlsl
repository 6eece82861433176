// Widens depth and motion, and scatters the last frame's depth.
// run: -T cs_6_2 -HV 2018 -Wno-for-redefinition -Wno-ambig-lit-shift -DFFX_HALF=0 // dispatch: 128 64
// Sizes and frame, register(b0) // data: 1024 512 1024 512 2048 1024 1024 512 32 16 4 9
// Depth, jitter and scales // data: 1.0001 -0.10001 1.2 0.6 0.25 -0.125 1.0 1.0 0.5 0.5 0.0 0.0
// Exposure and timing // data: 1.0 1.0 0.6 32.0 0.016 0.0 1.0 0.0
// A sampler, register(s0) // sampler: clamp
// A sampler, register(s1) // sampler: linear clamp
// Motion, Texture2D register(t0) // image: 1024x512 rgba16f // noise: -0.002 0.002
// Depth, Texture2D register(t1) // image: 1024x512 r32f // noise: 0.9 0.99
// Colour, Texture2D register(t2) // image: 1024x512 rgba16f // noise: 0.0 4.0
// Exposure, Texture2D register(t3) // image: 1x1 rg32f // noise: 0.9 1.1
// Earlier depth, as the bits of 1, RWTexture2D register(u0) // image: 1024x512 r32u // noise: 1065353216 1065353216 // expect: u32 _
// Widened motion, RWTexture2D register(u1) // image: 1024x512 rg32f // expect: f32 _*2
// Widened depth, RWTexture2D register(u2) // image: 1024x512 r32f // expect: f32 _
// Luminance, RWTexture2D register(u3) // image: 1024x512 r32f // expect: f32 _
#include "fsr2.hlsli"
#include "FidelityFX-FSR2/src/ffx-fsr2-api/shaders/ffx_fsr2_reconstruct_previous_depth_pass.hlsl"
