// run(dxil): -T cs_6_0
// run(dxil): -T cs_6_6
// Values pick rows, columns and components, in each kind of memory that DXIL addresses in its own way.
cbuffer Constants : register(b0) { // data: 1.0 2.0 3.0 0.0  4.0 5.0 6.0 0.0  7.0 8.0 9.0 0.0  10.0 11.0 12.0 0.0
    column_major float3x2 columns;
    row_major float2x3 rows;
}
struct Item { float first; column_major float2x3 m; };
StructuredBuffer<Item> Items : register(t0); // data: 0.0 1.0 2.0 3.0 4.0 5.0 6.0
#include "put.hlsli"

struct Cell { float2 v; bool flags[2]; };
static const Cell table[2] = {{1, 2, true, false}, {3, 4, false, true}};
groupshared Cell cells[2];

[numthreads(1, 1, 1)]
void main() {
    uint one = hide(1u), two = hide(2u);
    put(columns[two][one]); // expect: 6.0
    put(columns[one]);      // expect: 2.0 5.0
    put(rows[one][two]);    // expect: 12.0
    put(Items[0].m[one]);   // expect: 2.0 4.0 6.0
    put(Items[0].m);        // expect: 1.0 3.0 5.0 2.0 4.0 6.0

    put(table[one].v[one]);     // expect: 4.0
    put(table[one].flags[one]); // expect: 1

    cells[0] = table[1];
    cells[one] = table[0];
    cells[one].v[one] = 9;
    GroupMemoryBarrierWithGroupSync();
    put(cells[1].v);          // expect: 1.0 9.0
    put(cells[0].flags[one]); // expect: 1
}
