// flags(spirv): -fvk-use-dx-layout
// run: -T cs_6_2 -enable-16bit-types
struct Mixed {
    float weight;
    int16_t2 pair;
    double wide;
};
ByteAddressBuffer Bytes : register(t0);    // data: 1 2 3 4 5 1.5 2.5 i16 7 -2 f64 0.25
RWByteAddressBuffer Stored : register(u1); // expect: 1 2 2.5 i16 7 -2 f64 0.25 f16 1 -2
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Bytes.Load(hide(4))); put(Bytes.Load3(8)); // expect: 2 (3 4 5)
    put(Bytes.Load<float2>(hide(20)));             // expect: 1.5 2.5
    put(Bytes.Load<uint64_t>(8));                  // expect: u64 0x400000003
    put(Bytes.Load<int16_t>(hide(30)));            // expect: -2
    Mixed mixed = Bytes.Load<Mixed>(hide(24));
    put(mixed.weight); put(mixed.pair); put(mixed.wide); // expect: 2.5 (7 -2) f64 0.25

    Stored.Store2(hide(0), uint2(1, 2));
    Stored.Store<Mixed>(8, mixed);
    Stored.Store<half2>(hide(24), half2(1, -2));
}
