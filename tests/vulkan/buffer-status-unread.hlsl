// run(spirv): -T cs_6_0
StructuredBuffer<uint> Elements : register(t0); // data: 4 5
ByteAddressBuffer Bytes : register(t1);         // data: 6 7
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint status;
    put(Elements.Load(1, status)); // expect: 5
    put(Bytes.Load2(0, status));   // expect: 6 7
}
