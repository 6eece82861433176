// A reversal that is written out becomes one instruction. Anything short of one keeps its meaning.
// compile: -T cs_6_0
// check(spirv): OpBitReverse
// check(dxil): Bfrev
// run: -T cs_6_0
#include "put.hlsli"

uint swap(uint x, uint size, uint mask) { return ((x & mask) << size) | ((x & ~mask) >> size); }

uint swap_within_bytes(uint x) { return swap(swap(swap(x, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f); }

uint swap_halves(uint x) { return (x << 16) | (x >> 16); }

[numthreads(1, 1, 1)]
void main() {
    uint x = swap_within_bytes(hide(0x12345679u));
    put(swap_halves(swap(x, 8, 0x00ff00ff)));                  // expect: 0x9e6a2c48
    put(swap(x, 8, 0x00ff00ff));                               // expect: 0x2c489e6a
    put(swap_halves(swap_halves(x)));                          // expect: 0x482c6a9e
    put(swap_halves(((x & 0xff) << 8) | ((x >> 8) & 0xff)));   // expect: 0x9e6a0000
    put(swap_halves(swap(swap(x, 8, 0x00ff00ff), 4, 0x0f0f0f0f))); // expect: 0xe9a6c284
}
