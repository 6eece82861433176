// Where DXC ignores the order that a matrix is declared with, on each target.
// run: -T cs_6_0
struct Rows { row_major float2x2 m; };
struct Counts { int2x2 m; };
StructuredBuffer<row_major float2x2> Bare : register(t0); // data: 1.0 2.0 3.0 4.0
StructuredBuffer<Rows> Member : register(t1);             // data: 1.0 2.0 3.0 4.0
ConstantBuffer<Counts> Integers : register(b0);           // data: 1 2 0 0  3 4 0 0
ByteAddressBuffer Bytes : register(t3);                   // data: 1.0 2.0 3.0 4.0
RWByteAddressBuffer Stored : register(u1);
// expect(dxil):  1.0 3.0 2.0 4.0  1.0 2.0 3.0 4.0  1.0 2.0 3.0 4.0
// expect(spirv): 1.0 3.0 2.0 4.0  1.0 3.0 2.0 4.0  1.0 3.0 2.0 4.0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(Bare[0]._12);                    // expect(dxil): 3.0 // expect(spirv): 2.0
    put(Member[0].m._12);                // expect: 2.0
    put(Integers.m._12);              // expect(dxil): 3 // expect(spirv): 2
    put(Bytes.Load<float2x2>(0)._12);    // expect(dxil): 2.0 // expect(spirv): 3.0
    Rows loaded = Bytes.Load<Rows>(0);
    put(loaded.m._12);                   // expect(dxil): 2.0 // expect(spirv): 3.0
    float2x2 columns = { 1, 2, 3, 4 };
    row_major float2x2 rows = columns;
    Stored.Store(0, columns);
    Stored.Store(16, rows);
    Stored.Store<row_major float2x2>(32, columns);
}
