// A guard bounds an unsigned word, and so decides later comparisons, unless a sum may wrap.
// compile: -T cs_6_0
// run: -T cs_6_0
StructuredBuffer<uint> Words : register(t1); // data: 10 15
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint word = Words[0], last = Words[1];
    [branch] if (word < 16) {
        put(word + 6 == 0 ? 12345u : 1u); // expect: 1
        put(word + 0xfffffff6u == 0);     // expect: 1
        put(word + 0xfffffff8u < 3);      // expect: 1
    }
    [branch] if (last <= 15) {
        put(last + 6 == 21); // expect: 1
        put(last < 15);      // expect: 0
    }
    put(last + 1 > 15); // expect: 1
}

// absent: 12345
