// run: -T cs_6_0
Texture1D Line : register(t0);               // image: 8 levels=2
Texture1DArray Lines : register(t1);         // image: 8 layers=3
Texture2D Plane : register(t2);              // image: 8x4 levels=3
Texture2DArray<int3> Planes : register(t3);  // image: 4x2 layers=3 rgba32i
Texture3D<uint4> Volume : register(t4);      // image: 4x4x2 rgba32u
Texture2DMS<float4> Samples : register(t5);  // image: 2x2 samples=4 // data: f32 1 2 3 4
RWTexture2D<float> Canvas : register(u1);    // image: 2x2 r32f // data: f32 1 2 3 4 // expect: f32 1 3.5 3 4
RWTexture2DArray<int> Layers : register(u2); // image: 1x1 layers=2 r32i // data: 1 2 // expect: 1 -5
RWTexture3D<uint> Cells : register(u3);      // image: 1x1x2 r32u // data: 1 2 // expect: 1 9
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Line.Load(hide(int2(3, 1))));                  // expect: f32 3 0 0 1
    put(Lines[hide(uint2(5, 2))]);                     // expect: f32 5 0 2 0
    put(Plane.Load(hide(int3(1, 1, 1)), int2(2, -1))); // expect: f32 3 0 0 1
    put(Plane.mips[hide(2)][uint2(1, 0)]);             // expect: f32 1 0 0 2
    put(Planes.Load(hide(int4(2, 1, 2, 0))));          // expect: 2 1 2
    put(Volume[hide(uint3(3, 2, 1))]);                 // expect: 3 2 1 0
    put(Samples.Load(hide(int2(1, 0)), 2));            // expect: f32 1 2 3 4
    put(Samples.sample[1][hide(uint2(0, 1))].y);       // expect: f32 2

    Canvas[hide(uint2(1, 0))] = Canvas[uint2(0, 1)] + 0.5;
    Layers[hide(uint3(0, 0, 1))] -= 7;
    Cells[hide(uint3(0, 0, 1))] = 9;
}
