// With -Gec a uniform may be written. Each thread changes a copy of its own, and the buffer's layout stays.
// run: -T cs_6_0 -Gec -HV 2021
cbuffer Settings : register(b0) { // data: 1 2 3 0, 10 0 0 0, 20 0 0 0
    int First;
    int Scale;
    int Last;
    int Table[2];
};
#include "put.hlsli"

static int AtStart = Scale;

void triple(inout int value) { value *= 3; }

[numthreads(1, 1, 1)]
void main() {
    triple(Scale);
    Table[hide(1)] += Last;
    put(int4(First, Scale, Last, AtStart)); // expect: 1 6 3 2
    put(int2(Table[0], Table[1]));          // expect: 10 23
}
