// compile(spirv): -T cs_6_0
struct Inner {
    float first;
    float2 second; // error: 'second' would straddle 16 bytes
};
struct Outer { float2 before; Inner inner; };
RWStructuredBuffer<Outer> Items;

[numthreads(1, 1, 1)]
void main() { Items[0].before = 1; }
