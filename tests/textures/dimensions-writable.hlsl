// Every GetDimensions overload of the writable textures.
// run: -T cs_6_0
RWTexture1D<float4> Line : register(u1); // image: 20
RWTexture1DArray<float4> Lines : register(u2); // image: 24 layers=5
RWTexture2D<float4> Plane : register(u3); // image: 18x7
RWTexture2DArray<float4> Planes : register(u4); // image: 12x10 layers=6
RWTexture3D<float4> Volume : register(u5); // image: 16x12x9
#include "put.hlsli"

void as_uints() {
    uint4 v;
    Line.GetDimensions(v.x); put(v.x);               // expect: 20
    Lines.GetDimensions(v.x, v.y); put(v.xy);        // expect: 24 5
    Plane.GetDimensions(v.x, v.y); put(v.xy);        // expect: 18 7
    Planes.GetDimensions(v.x, v.y, v.z); put(v.xyz); // expect: 12 10 6
    Volume.GetDimensions(v.x, v.y, v.z); put(v.xyz); // expect: 16 12 9
}

void as_floats() {
    float4 v;
    Line.GetDimensions(v.x); put(v.x);               // expect: f32 20
    Lines.GetDimensions(v.x, v.y); put(v.xy);        // expect: f32 24 5
    Plane.GetDimensions(v.x, v.y); put(v.xy);        // expect: f32 18 7
    Planes.GetDimensions(v.x, v.y, v.z); put(v.xyz); // expect: f32 12 10 6
    Volume.GetDimensions(v.x, v.y, v.z); put(v.xyz); // expect: f32 16 12 9
}

[numthreads(1, 1, 1)]
void main() {
    as_uints();
    as_floats();
}
