// compile(spirv): -T cs_6_0
struct Inner { uint first; uint1x2 row; }; // error: 'row' would straddle 16 bytes
struct Outer { int first; Inner inner; };
RWStructuredBuffer<Outer> Items;

[numthreads(1, 1, 1)]
void main() { Items[0].first = 1; }
