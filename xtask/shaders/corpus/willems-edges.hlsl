// A 3 by 3 convolution.
// run: -T cs_6_0 // dispatch: 128 64
// Colour, Texture2D register(t0) // image: 2048x1024 rgba16f // noise: 0.0 1.0
// Edges, RWTexture2D register(u1) // image: 2048x1024 rgba32f // expect: f32 _*4
#include "Vulkan/shaders/hlsl/computeshader/edgedetect.comp"
