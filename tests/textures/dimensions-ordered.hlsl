// Every GetDimensions overload of the rasteriser-ordered textures.
// run: -T ps_6_0
// draw: vs 3
// target: 1x1
RasterizerOrderedTexture1D<float4> Line : register(u1); // image: 20
RasterizerOrderedTexture1DArray<float4> Lines : register(u2); // image: 24 layers=5
RasterizerOrderedTexture2D<float4> Plane : register(u3); // image: 18x7
RasterizerOrderedTexture2DArray<float4> Planes : register(u4); // image: 12x10 layers=6
RasterizerOrderedTexture3D<float4> Volume : register(u5); // image: 16x12x9
#include "screen.hlsli"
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

void main() {
    as_uints();
    as_floats();
}
