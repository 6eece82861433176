// Traces spheres and planes, with shadows and reflections.
// run: -T cs_6_0 // dispatch: 128 64
// Light, aspect, fog and camera, register(b1) // data: 0.5 1.0 2.0 2.0 0.0*4 0.0 0.0 4.0 0.0 0.0 0.5 0.0 10.0 0.0*16
// Three spheres and four planes, StructuredBuffer register(t2) // data: 1.75 -0.5 0.0 1.0 0.0 1.0 0.0 32.0 1 0 0 0
// data: 0.0 1.0 -0.5 1.0 0.65 0.77 0.97 32.0 2 0 0 0
// data: -1.75 -0.75 -0.5 1.25 0.9 0.76 0.46 32.0 3 0 0 0
// data: 0.0 1.0 0.0 4.0 1.0 1.0 1.0 32.0 4 1 0 0
// data: 0.0 -1.0 0.0 4.0 1.0 1.0 1.0 32.0 5 1 0 0
// data: 0.0 0.0 1.0 4.0 1.0 1.0 1.0 32.0 6 1 0 0
// data: 1.0 0.0 0.0 4.0 1.0 0.0 0.0 32.0 7 1 0 0
// The picture, RWTexture2D register(u0) // image: 2048x1024 rgba32f // expect: f32 _*4
#include "Vulkan/shaders/hlsl/computeraytracing/raytracing.comp"
