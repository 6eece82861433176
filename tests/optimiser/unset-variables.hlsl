// What was never assigned reads as zero: after a branch, around a loop, in a part of an aggregate, and through a call.
// flags: -Wno-uninitialized
// run: -T cs_6_0
#include "put.hlsli"

struct Hit { bool found; float2 at; };
void maybe(bool condition, out int result) { if (condition) result = 5; }

[numthreads(1, 1, 1)]
void main() {
    bool never = hide(0);
    bool found;
    if (never) found = true;
    put(found ? 1u : 2u); // expect: 2
    int last, sum;
    for (int i = 0; i < hide(1); i++) {
        put(last); // expect: 0
        last = 7;
        sum += 3;
    }
    put(sum); // expect: 3
    Hit hit;
    if (never) hit.at = 9;
    put(hit.at); // expect: 0.0 0.0
    float4 whole = hide(float4(1, 2, 3, 4)), part;
    part.xy = whole.xy;
    put(part); // expect: 1.0 2.0 0.0 0.0
    int result;
    maybe(never, result);
    put(result); // expect: 0
    int picked;
    put(select(never, 4, picked)); // expect: 0
}
