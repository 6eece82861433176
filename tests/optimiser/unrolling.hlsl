// run: -T cs_6_0
Texture2D<float4> Tex : register(t0); // image: 8x4
#include "put.hlsli"

int first_above(int limit) {
    const int table[5] = {2, 3, 5, 7, 11};
    [unroll] for (int i = 0; i < 5; ++i) {
        if (table[i] > limit) return i;
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    put(int2(first_above(hide(4)), first_above(hide(11)))); // expect: 2 -1

    int sum = 0;
    [unroll] for (int i = 0; i < 40; ++i) {
        if (i % 2) continue;
        if (i == hide(30)) break;
        sum += i;
    }
    put(sum); // expect: 210

    int triangular = 0;
    [unroll] for (int row = 0; row < 4; ++row) {
        [unroll] for (int column = 0; column <= row; ++column) triangular += hide(row) * column;
    }
    put(triangular); // expect: 25

    int halves = 0;
    [unroll] for (uint width = 256; width > 0; width >>= 1) halves += hide(width);
    put(halves); // expect: 511

    // An offset has to be a constant, so this loop is unrolled without a hint.
    const int2 offsets[3] = {int2(-1, 0), int2(2, 1), int2(3, -1)};
    float2 texels = 0;
    for (int tap = 0; tap < 3; ++tap) texels += Tex.Load(int3(hide(2), 1, 0), offsets[tap]).xy;
    put(texels); // expect: 10.0 3.0

    int squares[6];
    [unroll] for (int k = 0; k < 6; ++k) squares[k] = k * hide(k);
    put(squares[hide(5)] + squares[2]); // expect: 29
}
