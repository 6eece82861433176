// A value may pick any part of a constant buffer's vectors and matrices, though the buffer is read by whole rows.
// run(dxil): -T cs_6_0
cbuffer Values : register(b0) {
    // data: 1 2 3 4
    uint4 four;
    // data: 5 6 0 0  7 8 0 0
    column_major uint2x2 by_columns;
    // data: 9 10 0 0  11 12 0 0
    row_major uint2x2 by_rows;
    // data: 13 14 15 0
    row_major uint1x3 one_row;
    // data: 16 17 18 0
    column_major uint3x1 one_column;
};
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(four[hide(2)]);                   // expect: 3
    put(by_columns[hide(1)]);             // expect: 6 8
    put(by_columns[hide(0)][hide(1)]);    // expect: 7
    put(by_rows[hide(1)][hide(0)]);       // expect: 11
    put(one_row[hide(0)][hide(2)]);       // expect: 15
    put(one_column[hide(1)][hide(0)]);    // expect: 17
}
