// run: -T cs_6_0
StructuredBuffer<int> Tens : register(t0);     // data: 10 20
StructuredBuffer<int> Hundreds : register(t1); // data: 100 200
StructuredBuffer<int> Many[2] : register(t2);  // data: 1 2 // element: // data: 3 4
RWStructuredBuffer<int> Left : register(u1);   // expect: 7
RWStructuredBuffer<int> Right : register(u2);  // expect: 8
#include "put.hlsli"

struct Reader {
    StructuredBuffer<int> source;
    int total;

    void read(int at) { total += source[at]; }
};

StructuredBuffer<int> pick(int which) {
    if (which == 0) return Tens;
    if (which == 1) return Hundreds;
    return Many[which - 2];
}

[numthreads(1, 1, 1)]
void main() {
    Reader reader = {Tens, 0};
    for (int i = 0; i < hide(2); ++i) reader.read(i);
    put(reader.total); // expect: 30

    StructuredBuffer<int> element = Many[0];
    if (hide(true)) element = Many[1];
    put(element[1]); // expect: 4

    for (int which = 0; which < hide(4); ++which) put(pick(which)[hide(1)]); // expect: 20 200 2 4

    RWStructuredBuffer<int> sides[2] = {Left, Right};
    for (int side = 0; side < hide(2); ++side) sides[side][0] = 7 + side;
}
