// An access chain would take an index from 32768 up as negative.
// compile(spirv): -T cs_6_2 -enable-16bit-types
StructuredBuffer<uint16_t> Indices;
groupshared uint16_t table[4];
RWStructuredBuffer<uint> Results;

[numthreads(1, 1, 1)]
void main() { Results[0] = table[Indices[0]]; }
// check: OpUConvert %uint
// check: OpAccessChain ... %table
