// compile: -T cs_6_0
RWStructuredBuffer<uint> Data;
cbuffer Settings { uint count; };
groupshared uint total;
struct Work { uint first, own; };

void meet() {
    GroupMemoryBarrierWithGroupSync(); // warning: only some of its threads may get here
}

void meetIf(bool wanted) {
    if (wanted) GroupMemoryBarrierWithGroupSync();
}

bool leaves(uint index) {
    if (index > 3) return true;
    return false;
}

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID, uint index : SV_GroupIndex) {
    if (index == 0) total = 0;
    GroupMemoryBarrierWithGroupSync();
    if (group.x > count || thread.y > 0 || total > 0) GroupMemoryBarrierWithGroupSync();
    for (uint step = 32; step > 0; step /= 2) {
        if (index >= step) GroupMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
    }
    Work work;
    work.first = group.x;
    work.own = index;
    meetIf(work.first > 0);
    uint reused = index;
    reused = count;
    meetIf(reused > 0);
    leaves(index);
    GroupMemoryBarrierWithGroupSync();

    if (work.own < count) meet();
    if (leaves(index)) AllMemoryBarrierWithGroupSync(); // warning: 'AllMemoryBarrierWithGroupSync' waits
    for (uint round = 0; round < count; ++round) {
        GroupMemoryBarrierWithGroupSync(); // warning: only some
        if (Data[index] == round) break;
    }
    GroupMemoryBarrierWithGroupSync();
    if (thread.x >= count) return;
    GroupMemoryBarrierWithGroupSync(); // warning: only some
}
