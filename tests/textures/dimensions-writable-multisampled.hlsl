// Every GetDimensions overload of the writable multisampled textures.
// run: -T cs_6_7
RWTexture2DMS<float4> Samples : register(u1); // image: 11x6 samples=4
RWTexture2DMSArray<float4> SampleLayers : register(u2); // image: 9x5 layers=3 samples=4
#include "put.hlsli"

void as_uints() {
    uint4 v;
    Samples.GetDimensions(v.x, v.y, v.z); put(v.xyz);            // expect: 11 6 4
    SampleLayers.GetDimensions(v.x, v.y, v.z, v.w); put(v.xyzw); // expect: 9 5 3 4
}

void as_floats() {
    float4 v;
    Samples.GetDimensions(v.x, v.y, v.z); put(v.xyz);            // expect: f32 11 6 4
    SampleLayers.GetDimensions(v.x, v.y, v.z, v.w); put(v.xyzw); // expect: f32 9 5 3 4
}

[numthreads(1, 1, 1)]
void main() {
    as_uints();
    as_floats();
}
