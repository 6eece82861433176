// One radix-8 step of a Fourier transform of ocean waves.
// run: -T cs_6_0 -Wno-conversion // dispatch: 2048
// Threads, strides and phase, register(b2) // data: 262144 262144 32768 512 -0.00002396845 0 0 0
// The spectrum, StructuredBuffer register(t0) // noise: -1.0 1.0 4194304
// The result, RWStructuredBuffer register(u0) // noise: 0.0 0.0 4194304 // expect: f32 _
#include "wicked.hlsli"
#include "WickedEngine/WickedEngine/shaders/fft_512x512_c2c_CS.hlsl"
