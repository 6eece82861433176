// run: -T cs_6_0
#include "put.hlsli"

struct Three { float a; int2 b; };
struct Two { int x, y; };

[numthreads(1, 1, 1)]
void main() {
    uint cells[4] = { 1, 2, 3, 4 };
    (uint2)cells = uint2(cells[1], hide(cells[0]));
    put((uint4)cells); // expect: 2 1 3 4

    Three three[2] = { 1, 2, 3, 4, 5, 6 };
    Two two = { hide(7), 8 };
    int index = hide(1);
    Two stored = ((Two)three[index] = two);
    put(three[1].a); // expect: 7.0
    put(three[1].b); // expect: 8 6
    put(stored.y);   // expect: 8

    int3x3 m = hide(0);
    (int2x2)m = int2x2(1, 2, 3, 4);
    ((int2x2)m)[index].x = 5;
    ((int3x2)m)._32 = 6;
    put(m); // expect: 1 2 0 5 4 0 0 6 0

    // The place is worked out once.
    int rows[2][3] = { 0, 0, 0, 0, 0, 0 };
    int row = hide(0);
    (int2)rows[++row] = int2(7, 8);
    put(row);           // expect: 1
    put((int3)rows[1]); // expect: 7 8 0
}
