// One pass of a Gaussian blur. A group reads its row of texels once, into groupshared memory.

#define GROUP 64
#define RADIUS 7

cbuffer Pass : register(b0) {
    int2 Direction;
    float Sigma;
};

Texture2D<float4> Source : register(t1);
RWTexture2D<float4> Destination : register(u2);

groupshared float4 Row[GROUP + 2 * RADIUS];

[numthreads(GROUP, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    uint2 size;
    Source.GetDimensions(size.x, size.y);
    int2 start = Direction * int(group.x * GROUP) + Direction.yx * int(group.y);

    for (int slot = thread; slot < GROUP + 2 * RADIUS; slot += GROUP) {
        Row[slot] = Source[clamp(start + Direction * (slot - RADIUS), 0, int2(size) - 1)];
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    float total = 0;
    [unroll] for (int tap = -RADIUS; tap <= RADIUS; ++tap) {
        float weight = exp(-tap * tap / (2 * Sigma * Sigma));
        sum += weight * Row[thread + RADIUS + tap];
        total += weight;
    }
    Destination[start + Direction * int(thread)] = sum / total;
}
