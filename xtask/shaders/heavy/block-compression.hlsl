// Fits two end colours and four steps between them to each block of 16 texels, and adds up the error.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 96
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

float error_of_block(uint seed) {
    float3 texels[16], low = 1, high = 0;
    for (uint i = 0; i < 16; ++i) {
        texels[i] = unit3(16 * seed + i);
        low = min(low, texels[i]);
        high = max(high, texels[i]);
    }
    float3 inset = (high - low) / 16;
    low += inset;
    float3 axis = high - inset - low;
    float error = 0;
    for (uint j = 0; j < 16; ++j) {
        float step = round(3 * saturate(dot(texels[j] - low, axis) / dot(axis, axis)));
        float3 miss = low + axis * step / 3 - texels[j];
        error += dot(miss, miss);
    }
    return error;
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float error = 0;
    for (uint block = 0; block < Settings[1]; ++block) error += error_of_block(id * 128 + block);
    report(Results, Settings[0], id, error);
}
