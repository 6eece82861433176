// run: -T cs_6_6
#include "put.hlsli"

[numthreads(2, 2, 1)]
void main(uint2 id : SV_GroupThreadID) {
    float x = id.x + 10 * id.y;
    float4 others = float4(QuadReadAcrossX(x), QuadReadAcrossY(x), QuadReadAcrossDiagonal(x), QuadReadLaneAt(x, 2));
    float2 slopes = float2(ddx(x), ddy(x));
    if (all(id == uint2(1, 0))) {
        put(others); // expect: f32 0 11 10 10
        put(slopes); // expect: f32 1 10
    }
}
