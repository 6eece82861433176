// run: -T cs_6_2 -enable-16bit-types
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(int3(hide(float3(2.9, -2.9, 0.5))));                 // expect: 2 -2 0
    put(uint(hide(3e9f)));                                   // expect: 3000000000
    put(float2(hide(int(-1)), hide(0xffffffffu)));           // expect: -1.0 4294967296.0
    put(bool3(hide(float3(0, -0.0, 0.25))));                 // expect: 0 0 1
    put(float2(hide(bool2(true, false))));                   // expect: 1.0 0.0
    put(hide(true) + hide(true)); put(-hide(true));          // expect: 2 -1
    put(int64_t(hide(-1))); put(int64_t(hide(0xffffffffu))); // expect: i64 -1 0xffffffff
    put(uint64_t(hide(-1)));                                 // expect: i64 -1
    put(int(hide(0x1fffffffell)));                           // expect: -2
    put(double(hide(0.1f)));                                 // expect: f64 0.10000000149011612
    put(float(hide(double(1) / 3)));                         // expect: 0.33333334

    put(int16_t(hide(0x18000))); put(uint16_t(hide(-1))); // expect: -32768 65535
    put(uint16_t(hide(uint16_t(65535)) + uint16_t(2)));   // expect: 1
    put(half(hide(0.15625f)) * half(2));                  // expect: 0.3125
    put(int(hide(half(-7.5))));                           // expect: -7

    put((float2)hide(float4(1, 2, 3, 4)));        // expect: 1.0 2.0
    put((int3)hide(2.5f));                        // expect: 2 2 2
    put(hide(7) / 2 * 1.0f); put(hide(7) / 2.0f); // expect: 3.0 3.5
}
