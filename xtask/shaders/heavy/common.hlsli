// What the heavy shaders share. Each makes its own input from its thread's number, so that the time is the shader's
// and not the bus's, and reports one value.

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float unit(uint x) { return (hash(x) >> 8) / 16777216.0; }

float3 unit3(uint x) { return float3(unit(3 * x), unit(3 * x + 1), unit(3 * x + 2)); }

// One thread in 4,096 writes. The compiler cannot know which, since the stride comes from a buffer.
template <typename T> void report(RWStructuredBuffer<T> results, uint stride, uint thread, T value) {
    if (thread % stride == 0) results[thread / stride % 256] = value;
}
