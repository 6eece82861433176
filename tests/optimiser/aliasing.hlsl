// run: -T cs_6_0
RWStructuredBuffer<int> Data : register(u1); // data: 1 2 3 4
RWTexture2D<int> Image : register(u2);       // image: 2x2 r32i
#include "put.hlsli"

struct Record {
    int key;
    int values[3];
    float2x2 turn;
};

groupshared int shared_values[4];
static int counter = 5;

int sum_after_clearing(int values[3], inout Record record) {
    record.values[hide(0)] = 0;
    return values[hide(0)] + values[hide(2)];
}

int bump() { return counter++; }

[numthreads(1, 1, 1)]
void main() {
    int before = Data[1];
    Data[hide(1)] = 20;
    put(int2(before, Data[1])); // expect: 2 20
    InterlockedAdd(Data[hide(1)], 3);
    put(Data[1]); // expect: 23

    Image[uint2(0, 1)] = 6;
    before = Image[uint2(0, 1)];
    Image[hide(uint2(0, 1))] = 7;
    put(int2(before, Image[uint2(0, 1)])); // expect: 6 7

    shared_values[0] = 1;
    shared_values[1] = 2;
    int copy[4] = shared_values;
    shared_values[hide(0)] = 9;
    InterlockedAdd(shared_values[1], 5);
    put(int4(shared_values[0], shared_values[1], copy[hide(0)], copy[1])); // expect: 9 7 1 2

    Record record = {1, {2, 3, 4}, {5, 6, 7, 8}};
    Record saved = record;
    put(sum_after_clearing(record.values, record));                 // expect: 6
    put(int2(record.values[0], saved.values[hide(0)]));             // expect: 0 2
    record.turn[hide(1)][hide(0)] = 70;
    put(record.turn);                                               // expect: 5.0 6.0 70.0 8.0

    int history[3] = {0, 0, 0};
    for (int i = 0; i < hide(3); ++i) {
        put(history[hide(0)] + history[2]); // expect: 0 5 6
        history[0] = bump();
    }
    put(counter); // expect: 8
}
