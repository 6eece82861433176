// The order of a matrix decides where its elements are in memory, and nothing else.
// run: -T cs_6_0
cbuffer Constants : register(b0) {
    column_major float2x3 Columns; // data: f32 (1 2 0 0) (3 4 0 0) (5 6 0 0)
    row_major float2x3 Rows;       // data: f32 (1 2 3 0) (4 5 6 0)
    int2x2 Pairs[2];               // data: (1 2 0 0) (3 4 0 0) (5 6 0 0) (7 8 0 0)
};

struct Item {
    column_major float2x2 columns;
    row_major float2x2 rows;
};
StructuredBuffer<Item> Items : register(t0);    // data: f32 1 2 3 4 5 6 7 8
RWStructuredBuffer<Item> Copies : register(u1); // expect: f32 -1 2 -2 4 5 6 -3 8
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Columns);                // expect: f32 (1 3 5) (2 4 6)
    put(Rows);                   // expect: f32 (1 2 3) (4 5 6)
    put(Columns[hide(1)]);       // expect: f32 2 4 6
    put(Rows[hide(1)][hide(2)]); // expect: f32 6
    put(Pairs[hide(1)]);         // expect: (5 7) (6 8)
    put(Items[0].columns);       // expect: f32 (1 3) (2 4)
    put(Items[0].rows);          // expect: f32 (5 6) (7 8)

    Copies[0] = Items[0];
    Copies[0].columns[hide(0)] = float2(-1, -2);
    Copies[0].rows._m10 = -3;
}
