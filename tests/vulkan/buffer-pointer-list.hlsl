// run(spirv): -T cs_6_0
// Builds a ring in device memory, walks it, and passes its pointers through each kind of memory.
struct Cell;
typedef vk::BufferPointer<Cell> Link;
struct Cell { Link next; uint value; uint visits; };

RWByteAddressBuffer Memory : register(u1); // data: 0*12  // expect: _ _ 10 1  _ _ 30 2  _ _ 20 1
cbuffer Start : register(b0) { Link Head; }; // address:
RWByteAddressBuffer Scratch : register(u2); // data: 0*4
groupshared Link Shared;
#include "put.hlsli"

Link cell(uint index) { return Link(uint64_t(Head) + index * sizeof(Cell)); }

[numthreads(1, 1, 1)]
void main() {
    Cell cells[3] = {{cell(1), 10, 0}, {cell(2), 30, 0}, {cell(0), 20, 0}};
    for (uint index = 0; index < hide(3u); index++) cell(index).Get() = cells[index];

    uint sum = 0;
    Link largest = Head;
    Link at = Head;
    do {
        sum += at.Get().value;
        InterlockedAdd(at.Get().visits, 1);
        if (at.Get().value > largest.Get().value) largest = at;
        at = at.Get().next;
    } while (uint64_t(at) != uint64_t(Head));
    put(sum); // expect: 60

    Shared = largest;
    GroupMemoryBarrierWithGroupSync();
    Scratch.Store(8, Shared);
    Link again = Scratch.Load<Link>(hide(8u));
    again.Get().visits++;
    put(again.Get().next.Get().value); // expect: 20
}
