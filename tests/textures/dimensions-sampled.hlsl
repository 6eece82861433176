// Every GetDimensions overload of the read-only textures. A level halves sizes, but never the number of layers.
// run: -T cs_6_0
Texture1D Line : register(t0); // image: 20 levels=3
Texture1DArray Lines : register(t1); // image: 24 layers=5 levels=4
Texture2D Plane : register(t2); // image: 18x7 levels=5
Texture2DArray Planes : register(t3); // image: 12x10 layers=6 levels=2
Texture3D Volume : register(t4); // image: 16x12x9 levels=3
TextureCube Cube : register(t5); // image: 14x14 levels=4
TextureCubeArray Cubes : register(t6); // image: 8x8 layers=18 levels=4
Texture2DMS<float4> Samples : register(t7); // image: 11x6 samples=4
Texture2DMSArray<float4> SampleLayers : register(t8); // image: 9x5 layers=3 samples=4
#include "put.hlsli"

void as_uints() {
    uint4 v;
    Line.GetDimensions(v.x); put(v.x);                               // expect: 20
    Line.GetDimensions(hide(2u), v.x, v.y); put(v.xy);               // expect: 5 3
    Lines.GetDimensions(v.x, v.y); put(v.xy);                        // expect: 24 5
    Lines.GetDimensions(hide(1u), v.x, v.y, v.z); put(v.xyz);        // expect: 12 5 4
    Plane.GetDimensions(v.x, v.y); put(v.xy);                        // expect: 18 7
    Plane.GetDimensions(hide(3u), v.x, v.y, v.z); put(v.xyz);        // expect: 2 1 5
    Planes.GetDimensions(v.x, v.y, v.z); put(v.xyz);                 // expect: 12 10 6
    Planes.GetDimensions(hide(1u), v.x, v.y, v.z, v.w); put(v.xyzw); // expect: 6 5 6 2
    Volume.GetDimensions(v.x, v.y, v.z); put(v.xyz);                 // expect: 16 12 9
    Volume.GetDimensions(hide(2u), v.x, v.y, v.z, v.w); put(v.xyzw); // expect: 4 3 2 3
    Cube.GetDimensions(v.x, v.y); put(v.xy);                         // expect: 14 14
    Cube.GetDimensions(hide(1u), v.x, v.y, v.z); put(v.xyz);         // expect: 7 7 4
    Cubes.GetDimensions(v.x, v.y, v.z); put(v.xyz);                  // expect: 8 8 3
    Cubes.GetDimensions(hide(2u), v.x, v.y, v.z, v.w); put(v.xyzw);  // expect: 2 2 3 4
    Samples.GetDimensions(v.x, v.y, v.z); put(v.xyz);                // expect: 11 6 4
    SampleLayers.GetDimensions(v.x, v.y, v.z, v.w); put(v.xyzw);     // expect: 9 5 3 4
}

void as_floats() {
    float4 v;
    Line.GetDimensions(v.x); put(v.x);                               // expect: f32 20
    Line.GetDimensions(hide(2u), v.x, v.y); put(v.xy);               // expect: f32 5 3
    Lines.GetDimensions(v.x, v.y); put(v.xy);                        // expect: f32 24 5
    Lines.GetDimensions(hide(1u), v.x, v.y, v.z); put(v.xyz);        // expect: f32 12 5 4
    Plane.GetDimensions(v.x, v.y); put(v.xy);                        // expect: f32 18 7
    Plane.GetDimensions(hide(3u), v.x, v.y, v.z); put(v.xyz);        // expect: f32 2 1 5
    Planes.GetDimensions(v.x, v.y, v.z); put(v.xyz);                 // expect: f32 12 10 6
    Planes.GetDimensions(hide(1u), v.x, v.y, v.z, v.w); put(v.xyzw); // expect: f32 6 5 6 2
    Volume.GetDimensions(v.x, v.y, v.z); put(v.xyz);                 // expect: f32 16 12 9
    Volume.GetDimensions(hide(2u), v.x, v.y, v.z, v.w); put(v.xyzw); // expect: f32 4 3 2 3
    Cube.GetDimensions(v.x, v.y); put(v.xy);                         // expect: f32 14 14
    Cube.GetDimensions(hide(1u), v.x, v.y, v.z); put(v.xyz);         // expect: f32 7 7 4
    Cubes.GetDimensions(v.x, v.y, v.z); put(v.xyz);                  // expect: f32 8 8 3
    Cubes.GetDimensions(hide(2u), v.x, v.y, v.z, v.w); put(v.xyzw);  // expect: f32 2 2 3 4
    Samples.GetDimensions(v.x, v.y, v.z); put(v.xyz);                // expect: f32 11 6 4
    SampleLayers.GetDimensions(v.x, v.y, v.z, v.w); put(v.xyzw);     // expect: f32 9 5 3 4
}

[numthreads(1, 1, 1)]
void main() {
    as_uints();
    as_floats();
}
