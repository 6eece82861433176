// run: -T cs_6_6
RWByteAddressBuffer Wide : register(u1);
// data: u64 0xffffffff 0xff000000ff 0xf00000000 0xff00000000 5 5 1 2 3
// expect: u64 0x100000000 0x0f0000000f 0xf00000001 0xf000000000 0xfffffffffffffffe 0x100000000 0x700000000 0x800000000 3
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    uint64_t old;
    Wide.InterlockedAdd64(0, 1, old);
    put(old); // expect: u64 0xffffffff
    Wide.InterlockedAnd64(8, 0x0f0000000full);
    Wide.InterlockedOr64(16, 1);
    Wide.InterlockedXor64(24, 0x0f00000000ull);
    Wide.InterlockedMin64(32, int64_t(-2));
    Wide.InterlockedMax64(40, uint64_t(1) << 32);
    Wide.InterlockedExchange64(48, 0x700000000ull, old);
    put(old); // expect: u64 1
    Wide.InterlockedCompareStore64(56, 2, 0x800000000ull);
    Wide.InterlockedCompareExchange64(64, 0x100000003ull, 9, old);
    put(old); // expect: u64 3
}
