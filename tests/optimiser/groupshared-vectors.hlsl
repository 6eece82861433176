// The components of a groupshared vector lie together, so that a driver can move them in one access.
// compile(dxil): -T cs_6_0
// check(dxil): addrspace(3) global [6 x float]
// run: -T cs_6_0
#include "put.hlsli"

groupshared float3 Colours[2];

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Colours[id] = float3(1, 2, 3) + 10 * id;
    GroupMemoryBarrierWithGroupSync();
    if (id == 0) put(Colours[hide(1)]); // expect: 11.0 12.0 13.0
}
