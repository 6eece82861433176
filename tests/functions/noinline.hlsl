// A `[noinline]` function stays a function, even if it could be folded away. The translation of DXIL that runs here takes no
// pointers, so the fuzzer's interpreter executes those calls.
// compile: -T cs_6_0
// run(spirv): -T cs_6_0
#include "put.hlsli"

struct Span { int first; float2 size; };
static int calls = 0;

[noinline] uint stub(uint address) { return 0; }
[noinline] void widen(inout Span span, out int sizes[2]) {
    calls++;
    span.size *= 2;
    sizes[0] = span.size.x;
    sizes[1] = span.size.y + stub(span.first);
}
[noinline] float3x2 scaled(float3x2 m, bool twice) { return twice ? m * 2 : m; }

[numthreads(1, 1, 1)]
void main() {
    put(stub(4)); // expect: 0
    Span span = { 1, 2, 3 };
    int sizes[2];
    for (int i = 0; i < hide(2); i++) widen(span, sizes);
    put(sizes[hide(1)]); // expect: 12
    put(span.size);      // expect: 8.0 12.0
    put(calls);          // expect: 2
    put(scaled(float3x2(1, 2, 3, 4, 5, 6), hide(1))[2]); // expect: 10.0 12.0
}
// check(spirv): OpFunctionCall %uint %stub
// check(spirv): %stub = OpFunction %uint DontInline
// check(dxil): call i32 @"\01?stub@@YAII@Z"
