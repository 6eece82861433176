// Makes one level of the texture: the top one is painted, and each other is filtered from the one above.

#include "tiles.hlsli"

Texture2D<float4> above;
[[vk::image_format("rgba8")]] RWTexture2D<float4> level;

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    uint2 size;
    level.GetDimensions(size.x, size.y);
    if (any(texel >= size)) return;
#if TOP
    level[texel] = float4(tiles((texel + 0.5) / size), 1);
#else
    float4 sum = 0;
    for (uint i = 0; i < 4; ++i) sum += above[texel * 2 + uint2(i & 1, i >> 1)];
    level[texel] = sum / 4;
#endif
}
