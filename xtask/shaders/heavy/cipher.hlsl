// Add-rotate-xor rounds over a state of sixteen words.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 384
RWStructuredBuffer<uint> Results : register(u0); // expect: _*256
#include "common.hlsli"

uint rotate(uint x, uint count) { return x << count | x >> (32 - count); }

void mix(inout uint a, inout uint b, inout uint c, inout uint d) {
    a += b; d = rotate(d ^ a, 16);
    c += d; b = rotate(b ^ c, 12);
    a += b; d = rotate(d ^ a, 8);
    c += d; b = rotate(b ^ c, 7);
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint state[16];
    [unroll] for (uint word = 0; word < 16; ++word) state[word] = hash(id * 16 + word);
    for (uint block = 0; block < Settings[1]; ++block) {
        for (uint round = 0; round < 10; ++round) {
            [unroll] for (uint i = 0; i < 4; ++i) mix(state[i], state[4 + i], state[8 + i], state[12 + i]);
            [unroll] for (uint j = 0; j < 4; ++j)
                mix(state[j], state[4 + (j + 1) % 4], state[8 + (j + 2) % 4], state[12 + (j + 3) % 4]);
        }
        state[12] += block;
    }
    report(Results, Settings[0], id, state[0] ^ state[15]);
}
