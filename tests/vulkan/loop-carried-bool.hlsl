// NVIDIA's driver crashes on a loop that carries a bool whose next value is computed before the loop.
// compile(spirv): -T cs_6_0
// absent(spirv): OpPhi %bool
// run: -T cs_6_0
#include "put.hlsli"

bool after(uint rounds, bool start, bool wanted) {
    bool seen = start;
    uint count = 0;
    [loop] for (uint i = 0; i < rounds; i++, count += seen) seen = wanted;
    put(count);
    return seen;
}

// The loop's last part reads the value from the round before.
uint lagging(uint rounds, bool wanted) {
    bool seen = true;
    uint count = 0;
    [loop] for (uint i = 0; i < rounds; count += seen, seen = wanted) i++;
    return count;
}

[numthreads(1, 1, 1)]
void main() {
    put(after(hide(0u), true, hide(1u) > 3));  // expect: 0 1
    put(after(hide(2u), true, hide(1u) > 3));  // expect: 0 0
    put(after(hide(2u), false, hide(5u) > 3)); // expect: 2 1
    put(lagging(hide(3u), hide(1u) > 3));      // expect: 1
}
