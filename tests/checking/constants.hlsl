// run: -T cs_6_0
#include "put.hlsli"

enum Flags { None, Read = 4, Write, Both = Read | Write };
struct Pair { int first; float2 second; };
static const uint2 size = uint2(2, 3);
static const int table[] = {1, 2, size, 9};
static const Pair pair = {4, 1.5, 2.5};

[numthreads(1, 1, 1)]
void main() {
    float grid[size.x * size.y];
    float picked[table[3] + pair.first];
    put(uint3(sizeof(grid), sizeof(picked), sizeof(table))); // expect: 24 28 20
    put(int2(Write, Both));                                  // expect: 5 5
    switch (hide(3)) {
    case max(size.x, size.y): put(1u); break; // expect: 1
    default: put(0u);
    }
}
