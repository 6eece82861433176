// Enlarges a frame and blends it with its history.
// run: -T cs_6_2 -HV 2018 -Wno-for-redefinition -Wno-ambig-lit-shift -DFFX_HALF=0 // dispatch: 256 128
// Sizes and frame, register(b0) // data: 1024 512 1024 512 2048 1024 1024 512 32 16 4 9
// Depth, jitter and scales // data: 1.0001 -0.10001 1.2 0.6 0.25 -0.125 1.0 1.0 0.5 0.5 0.0 0.0
// Exposure and timing // data: 1.0 1.0 0.6 32.0 0.016 0.0 1.0 0.0
// A sampler, register(s0) // sampler: clamp
// A sampler, register(s1) // sampler: linear clamp
// Exposure, Texture2D register(t0) // image: 1x1 rg32f // noise: 0.9 1.1
// Reactive masks, Texture2D register(t1) // image: 1024x512 rgba16f // noise: 0.0 0.3
// Motion, Texture2D register(t2) // image: 1024x512 rgba16f // noise: -0.002 0.002
// History, Texture2D register(t3) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// Locks, Texture2D register(t4) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// Colour, Texture2D register(t5) // image: 1024x512 rgba16f // noise: 0.0 0.5
// Lanczos weights, Texture2D register(t6) // image: 128x1 r32f // noise: 0.0 1.0
// Greatest bias, Texture2D register(t7) // image: 16x16 r32f // noise: 1.0 2.0
// Luminance, Texture2D register(t8) // image: 512x256 levels=6 r32f // noise: -2.0 1.0
// Automatic exposure, Texture2D register(t9) // image: 1x1 rg32f // noise: 0.9 1.1
// Earlier luminance, Texture2D register(t10) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// New history, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*4
// New locks, RWTexture2D register(u1) // image: 2048x1024 rg32f // expect: f32 _*2
// Enlarged, RWTexture2D register(u2) // image: 2048x1024 rgba32f // expect: f32 _*4
// Locks to make, RWTexture2D register(u3) // image: 2048x1024 r32f // noise: 0.0 0.7 // expect: f32 _
// New luminance, RWTexture2D register(u4) // image: 2048x1024 rgba32f // expect: f32 _*4
#include "fsr2.hlsli"
#include "FidelityFX-FSR2/src/ffx-fsr2-api/shaders/ffx_fsr2_accumulate_pass.hlsl"
