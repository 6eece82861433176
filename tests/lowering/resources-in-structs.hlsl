// run: -T cs_6_0
RWStructuredBuffer<int> First : register(u1);  // data: 10 20 // expect: 10 21
RWStructuredBuffer<int> Second : register(u2); // data: 30 40
#include "put.hlsli"

struct Table {
    RWStructuredBuffer<int> values;
    int bias;

    int at(uint index) { return values[index] + bias; }
};

void count(inout RWStructuredBuffer<int> buffer, uint index) { InterlockedAdd(buffer[index], 1); }
void add_one(inout int word) { InterlockedAdd(word, 1); }

groupshared int Shared[2];

[numthreads(1, 1, 1)]
void main() {
    Table tables[2] = {{First, 1}, {Second, hide(2)}};
    put(tables[0].at(0));        // expect: 11
    put(tables[1].at(hide(1u))); // expect: 42
    count(First, 1);

    Shared[1] = 5;
    add_one(Shared[hide(1)]);
    put(Shared[1]); // expect: 6
}
