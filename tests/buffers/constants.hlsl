// flags(spirv): -fvk-use-dx-layout
// run: -T cs_6_0
struct Entry {
    int id;
    float2 at;
};

cbuffer Packed : register(b0) {
    float A;
    float2 B;        // data: f32 1 2 3 0
    float3 C;        // data: f32 4 5 6
    bool Flag;       // data: 2
    int List[2];     // data: (7 0 0 0) (8)
    int AfterList;   // data: 9 0 0
    Entry Nested[2]; // data: (10 11.0 12.0 0) (13 14.0 15.0 0)
    double Wide;     // data: f64 0.5 0
};

cbuffer Placed : register(b1) { // data: (0 0 1 2) (0 3 0 0)
    int Late : packoffset(c1.y);
    int2 Early : packoffset(c0.z);
};

ConstantBuffer<Entry> Objects[2] : register(b2); // data: 1 2.0 3.0 0
// element: // data: 4 5.0 6.0 0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(A); put(B); put(C);                     // expect: 1.0 (2.0 3.0) (4.0 5.0 6.0)
    put(Flag);                                  // expect: 1
    put(List[hide(1)]); put(AfterList);         // expect: 8 9
    put(Nested[hide(1)].id); put(Nested[1].at); // expect: 13 (14.0 15.0)
    put(Wide);                                  // expect: f64 0.5
    put(Late); put(Early);                      // expect: 3 (1 2)
    put(Objects[1].at);                         // expect: 5.0 6.0
}
