// run: -T cs_6_0
StructuredBuffer<int> A : register(t0);   // data: 1 2
StructuredBuffer<int> B : register(t1);   // data: 10 20
ByteAddressBuffer Many[2] : register(t2); // data: 100
// element: // data: 200
#include "put.hlsli"

int first(StructuredBuffer<int> list) { return list[0]; }
StructuredBuffer<int> pick() { return B; }

struct Source {
    StructuredBuffer<int> list;
    int index;
    int read() { return list[index]; }
};

[numthreads(1, 1, 1)]
void main() {
    put(first(A) + first(B)); // expect: 11
    Source source = {B, 1};
    put(source.read()); // expect: 20
    StructuredBuffer<int> local = A;
    put(local[1]); // expect: 2
    local = B;
    put(local[1]);              // expect: 20
    put(pick()[0]);             // expect: 10
    put(Many[hide(1)].Load(0)); // expect: 200
}
