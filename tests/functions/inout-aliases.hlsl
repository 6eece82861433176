// An `inout` argument is a copy wherever the callee could tell.
// flags: -Wno-aliased-argument
// run: -T cs_6_0
RWStructuredBuffer<int> Cells : register(u1); // data: 1 1
// expect: 2 2
#include "put.hlsli"

static int total = 1;
groupshared int pooled;
struct Counter {
    int value;
    void add(inout int other) { other += 1; value += 10; }
};

void both(inout int a, inout int b) { a += 1; b += 10; }
void raiseTotal() { total += 10; }
void withStatic(inout int a) { a += 1; raiseTotal(); }
void withPooled(inout int a) { a += 1; pooled += 10; }
void withBuffer(inout int a) { a += 1; Cells[0] += 10; }
void withParameter(inout int a, RWStructuredBuffer<int> cells) { a += 1; cells[1] += 10; }

[numthreads(1, 1, 1)]
void main() {
    int x = hide(1);
    both(x, x);
    put(x); // expect: 11
    int pair[2] = { 1, 1 };
    both(pair[0], pair[hide(0)]);
    put(pair[0]); // expect: 11
    withStatic(total);
    put(total); // expect: 2
    pooled = hide(1);
    withPooled(pooled);
    put(pooled); // expect: 2
    withBuffer(Cells[0]);
    withParameter(Cells[1], Cells);
    Counter counter = { 1 };
    counter.add(counter.value);
    put(counter.value); // expect: 12
}
