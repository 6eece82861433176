// run: -T cs_6_0 -HV 2018
#include "put.hlsli"

static int calls = 0;
bool count(bool result) {
    ++calls;
    return result;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = Zero.Load(0);
    // Both sides are always evaluated, and vectors are taken a component at a time.
    put(zero != 0 && count(true)); put(calls);               // expect: 0 1
    put(zero == 0 ? count(true) : count(false)); put(calls); // expect: 1 3
    int2 chosen = int2(zero, 1) ? int2(1, 2) : int2(3, 4);
    put(chosen.x); put(chosen.y); // expect: 3 2

    // A loop's variable lives on after it.
    for (int i = zero; i < 3; ++i) {}
    put(i); // expect: 3
}
