// A choice of many values that goes straight into a join is one more edge there, and needs no selects.
// compile: -T cs_6_0
// run: -T cs_6_0
StructuredBuffer<float4> Texels : register(t1); // data: 1.0 2.0 3.0 0.25, 4.0 5.0 6.0 2.0, 7.0 8.0 9.0 1.5
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint count, stride;
    Texels.GetDimensions(count, stride);
    float4 low = 1, high = 0;
    [unroll] for (uint i = 0; i < 4; i++) {
        if (i >= count) continue;
        float4 texel = Texels[i];
        if (texel.w < low.w) low = texel;
        else if (texel.w > high.w) high = texel;
    }
    put(low);  // expect: 1.0 2.0 3.0 0.25
    put(high); // expect: 4.0 5.0 6.0 2.0
}

// absent(dxil): select
