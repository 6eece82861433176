// run: -T cs_6_2
ByteAddressBuffer Data : register(t0); // data: f32 1 2 3 4
#include "put.hlsli"

struct Wrapped { float2x2 matrix2; };

[numthreads(1, 1, 1)]
void main() {
    put(Data.Load<float2x2>(0));        // expect(dxil): f32 1 2 3 4 // expect(spirv): f32 1 3 2 4
    put(Data.Load<Wrapped>(0).matrix2); // expect: f32 1 3 2 4
}
