// A tiled product of matrices, four by four results to a thread.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 192
RWStructuredBuffer<float> Results : register(u0); // expect: f32 _*256
#include "common.hlsli"

groupshared float Left[16][64], Right[16][64];

[numthreads(16, 16, 1)]
void main(uint group : SV_GroupID, uint2 at : SV_GroupThreadID, uint lane : SV_GroupIndex) {
    float sums[4][4] = (float[4][4])0;
    for (uint tile = 0; tile < Settings[1]; ++tile) {
        for (uint i = 0; i < 4; ++i) {
            Left[at.y][at.x + 16 * i] = unit(group + tile * 1024 + lane + 256 * i);
            Right[at.y][at.x + 16 * i] = unit(~(tile * 1024 + lane + 256 * i));
        }
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < 16; ++k)
            [unroll] for (uint row = 0; row < 4; ++row)
                [unroll] for (uint column = 0; column < 4; ++column)
                    sums[row][column] += Left[k][at.y + 16 * row] * Right[k][at.x + 16 * column];
        GroupMemoryBarrierWithGroupSync();
    }
    report(Results, Settings[0], group * 256 + lane, dot(mul((float4x4)sums, float4(1, 2, 3, 4)), 1));
}
