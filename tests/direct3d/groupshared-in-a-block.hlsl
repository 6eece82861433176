// compile(dxil): -T cs_6_0
// The variable lives in groupshared memory, and still moves the member after it.
// check: float after; ; Offset: 32
// check: addrspace(3)
cbuffer Settings {
    float before;
    groupshared float4 cache;
    float after;
}
RWBuffer<float> results;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) cache = before;
    GroupMemoryBarrierWithGroupSync();
    results[lane] = cache.y + after;
}
