// Matrices of integers and bools, and of one row or column, lie in memory as float ones do.
// run: -T cs_6_0
// flags(spirv): -fvk-use-dx-layout
cbuffer Constants : register(b0) {
    int2x3 columns;             // data: 11 21 0 0  12 22 0 0  13 23 0 0
    row_major int2x3 rows;      // data: 11 12 13 0  21 22 23 0
    float1x2 wide;              // data: 1.0 0 0 0  2.0 0 0 0
    row_major float2x1 tall;    // data: 3.0 0 0 0  4.0 0 0 0
    bool2x2 flags;              // data: 0 7 0 0  0 0 0 0
};
struct Item { bool2 flags; int2x2 cells; };
RWStructuredBuffer<Item> Items : register(u1); // data: 5 0 1 3 2 4  0*6
// expect: 5 0 1 3 2 4  1 0 1 9 2 8
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(columns);                   // expect: 11 12 13 21 22 23
    put(columns[hide(1)]);          // expect: 21 22 23
    put(columns[hide(1)][hide(2)]); // expect: 23
    put(rows);                      // expect: 11 12 13 21 22 23
    put(wide);                      // expect: 1.0 2.0
    put(wide[0][hide(1)]);          // expect: 2.0
    put(tall);                      // expect: 3.0 4.0
    put(tall[hide(1)]);             // expect: 4.0
    put(flags);                     // expect: 0 0 1 0
    Items[1] = Items[0];
    Items[1].cells[hide(1)] = int2(9, 8);
}
