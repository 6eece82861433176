// run: -T cs_6_2 -enable-16bit-types
RWByteAddressBuffer Data : register(u1); // data: u16 9*12
// expect: u16 1 2 3 9  9 4 5 6  7 9 9 8
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    Data.Store(hide(0), uint16_t3(1, 2, 3));
    Data.Store(hide(10), uint16_t4(4, 5, 6, 7));
    Data.Store(hide(22), uint16_t(8));
    put(Data.Load<uint16_t3>(hide(2))); // expect: 2 3 9
}
