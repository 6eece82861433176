// run: -T cs_6_0
RWStructuredBuffer<int> Signed : register(u1); // data: 0 -100 // expect: -5 -5
RWBuffer<uint> Unsigned : register(u2);        // format: r32u // data: 0 0 -1 0 // expect: -1 0xffff 0xffff0000 0x10001
RWByteAddressBuffer Bytes : register(u3);      // data: 9 1 // expect: 10 33
RWTexture2D<uint> Image : register(u4);        // image: 2x1 r32u // data: 0 0 // expect: 56 64
#include "put.hlsli"

groupshared uint Total;

[numthreads(16, 1, 1)]
void main(uint me : SV_GroupIndex) {
    if (me == 0) Total = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Total, me);
    InterlockedMin(Signed[0], int(me) - 5);
    InterlockedMax(Signed[1], int(me) - 20);
    InterlockedMax(Unsigned[0], me - 5);
    InterlockedOr(Unsigned[1], 1u << me);
    InterlockedAnd(Unsigned[2], ~(1u << me));
    InterlockedXor(Unsigned[3], 3u << me);
    Bytes.InterlockedAdd(4, 2);
    InterlockedAdd(Image[uint2(me % 2, 0)], me);
    GroupMemoryBarrierWithGroupSync();
    if (me != 0) return;

    uint old;
    InterlockedExchange(Total, 7, old); put(old);              // expect: 120
    InterlockedCompareExchange(Total, 8, 1, old); put(old);    // expect: 7
    InterlockedCompareExchange(Total, 7, 2, old); put(old);    // expect: 7
    InterlockedCompareStore(Total, 2, 3); put(Total);          // expect: 3
    Bytes.InterlockedCompareExchange(0, 9, 10, old); put(old); // expect: 9
}
