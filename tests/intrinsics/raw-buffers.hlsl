// run: -T cs_6_8
RWByteAddressBuffer Words : register(u1); // data: 1 2 3 4 0 0 0 0 0 0 0 // expect: 1 2 3 4 3 2 1 4 3 2 1
RWByteAddressBuffer Floats : register(u2); // data: 1.0 2.0 3.0 4.0 // expect: 5.0 6.0 3.0 8.0
RWStructuredBuffer<float> Cells : register(u3); // data: 1.0 2.0 // expect(dxil): 5.0 6.0
[[vk::counter_binding(404)]] RWStructuredBuffer<uint> Stack : register(u4); // data: 7 8 9 // counter: 3 // expect: 2
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Words.Load2(4)); // expect: 2 3
    uint4 four = Words.Load4(0);
    Words.Store3(16, four.zyx);
    Words.Store4(28, four.wzyx);

    float old;
    Floats.InterlockedExchangeFloat(0, 5.0, old);
    put(old); // expect: 1.0
    Floats.InterlockedCompareStoreFloatBitwise(4, 2.0, 6.0);
    Floats.InterlockedCompareStoreFloatBitwise(8, 2.0, 7.0);
    Floats.InterlockedCompareExchangeFloatBitwise(12, 4.0, 8.0, old);
    put(old); // expect: 4.0

    Barrier(UAV_MEMORY, DEVICE_SCOPE);
    put(Stack[Stack.DecrementCounter()]); // expect: 9

#ifndef __spirv__
    InterlockedCompareStoreFloatBitwise(Cells[0], 1.0, 5.0);
    InterlockedCompareExchangeFloatBitwise(Cells[1], 2.0, 6.0, old);
    put(old); // expect(dxil): 2.0
#endif
}
