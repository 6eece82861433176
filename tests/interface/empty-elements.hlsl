// run: -T cs_6_0
struct Marker {};
struct Entry { uint key; Marker markers[4]; uint value; };
RWStructuredBuffer<Entry> Entries : register(u1); // data: 1 2 3 4 // expect: 3 4 3 4
cbuffer Constants : register(b0) {
    Entry entry; // data: 1 0 0 0  2 0 0 0  0*12  3 0 0 0
};
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Entries[hide(1)].value); // expect: 4
    Entries[0] = Entries[1];
    // On Vulkan each empty element takes a row of a constant buffer.
    put(entry.value); // expect(dxil): 2 // expect(spirv): 3
}
