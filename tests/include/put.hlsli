// Output for execution tests: `put(x)` appends the components of x to a buffer, matrices row by row.
// 64-bit values take two words, and all others one.

ByteAddressBuffer Zero : register(t99);
RWByteAddressBuffer Out : register(u0);

static uint cursor = 0;

// Makes this thread's next value the word at `index`.
void seek(uint index) { cursor = 4 * index; }

void put(uint x) {
    Out.Store(cursor, x);
    cursor += 4;
}
void put(int x) { put(asuint(x)); }
void put(float x) { put(asuint(x)); }
void put(bool x) { put(x ? 1u : 0u); }
void put(uint64_t x) {
    put(uint(x));
    put(uint(x >> 32));
}
void put(int64_t x) { put(uint64_t(x)); }
void put(double x) {
    uint low, high;
    asuint(x, low, high);
    put(low);
    put(high);
}
#ifdef __HLSL_ENABLE_16_BIT
void put(uint16_t x) { put(uint(x)); }
void put(int16_t x) { put(int(x)); }
void put(float16_t x) { put(float(x)); }
#else
void put(half x) { put(float(x)); }
#endif

#if __HLSL_VERSION >= 2021
template <typename T, int N> void put(vector<T, N> v) {
    [unroll] for (int i = 0; i < N; ++i) put(v[i]);
}
template <typename T, int R, int C> void put(matrix<T, R, C> m) {
    [unroll] for (int i = 0; i < R * C; ++i) put(m[i / C][i % C]);
}

// Its argument, which the compiler cannot know unless FOLD is defined.
template <typename T> T hide(T x) {
#ifndef FOLD
    if (Zero.Load(0) != 0) x = (T)Zero.Load(4);
#endif
    return x;
}
#endif
