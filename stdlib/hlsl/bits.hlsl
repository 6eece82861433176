// Bit patterns: reinterpreting, scanning and packing them.

/// The same bits as `float`.
template <Words T> [[alias(__builtin_hlsl_bitcast)]] Like<float, T> asfloat(T x);

/// The same bits as `int`.
template <Words T> [[alias(__builtin_hlsl_bitcast)]] Like<int, T> asint(T x);

/// The same bits as `uint`.
template <Words T> [[alias(__builtin_hlsl_bitcast)]] Like<uint, T> asuint(T x);

/// The same bits as `float16_t`.
template <Shorts T> [[alias(__builtin_hlsl_bitcast)]] Like<float16_t, T> asfloat16(T x);

/// The same bits as `int16_t`.
template <Shorts T> [[alias(__builtin_hlsl_bitcast)]] Like<int16_t, T> asint16(T x);

/// The same bits as `uint16_t`.
template <Shorts T> [[alias(__builtin_hlsl_bitcast)]] Like<uint16_t, T> asuint16(T x);

template <Reals T> [[alias(__builtin_hlsl_double_low)]] Like<uint, T> __double_low(T x);
template <Reals T> [[alias(__builtin_hlsl_double_high)]] Like<uint, T> __double_high(T x);

/// The two halves of a double's bits.
template <Reals T> void asuint(Like<double, T> x, out Like<uint, T> low, out Like<uint, T> high) {
    low = __double_low(x);
    high = __double_high(x);
}

/// The double whose bits are these two halves.
template <Anys T> [[alias(__builtin_hlsl_make_double)]] Like<double, T> asdouble(Like<uint, T> low, Like<uint, T> high);

/// The value of the 16-bit float in the low bits.
template <Anys T> [[alias(__builtin_hlsl_half_to_float)]] Like<float, T> f16tof32(Like<uint, T> x);

/// The bits of `x` as a 16-bit float.
template <Anys T> [[alias(__builtin_hlsl_float_to_half)]] Like<uint, T> f32tof16(Like<float, T> x);

/// How many bits are set.
template <Integers T> [[alias(__builtin_hlsl_count_bits)]] Like<uint, T> countbits(T x);

/// The position of the highest bit that differs from the sign, or all ones if none does.
template <Integers T> [[alias(__builtin_hlsl_first_bit_high)]] Like<uint, T> firstbithigh(T x);

/// The position of the lowest set bit, or all ones if none is set.
template <Integers T> [[alias(__builtin_hlsl_first_bit_low)]] Like<uint, T> firstbitlow(T x);

/// The bits in the opposite order.
template <Integers T> [[alias(__builtin_hlsl_reverse_bits)]] T reversebits(T x);

/// Adds 64-bit numbers, each given as its low word and its high word.
uint2 AddUint64(uint2 x, uint2 y) {
    uint low = x.x + y.x;
    return uint2(low, x.y + y.y + (uint)(low < x.x));
}
uint4 AddUint64(uint4 x, uint4 y) { return uint4(AddUint64(x.xy, y.xy), AddUint64(x.zw, y.zw)); }

/// A colour's components as bytes, with red and blue swapped.
int4 D3DCOLORtoUBYTE4(float4 color) { return (int4)(color.zyxw * 255.001953); }

uint4 __bytes(uint packed) { return (packed >> uint4(0, 8, 16, 24)) & 0xff; }
int4 __signed_bytes(uint packed) { return (int4)(packed << uint4(24, 16, 8, 0)) >> 24; }

[[alias(__builtin_hlsl_msad)]] uint __msad(uint reference, uint source, uint sum) {
    int4 bytes = (int4)__bytes(reference);
    int4 differences = select(bytes == 0, (int4)0, abs(bytes - (int4)__bytes(source)));
    return sum + (uint)(differences.x + differences.y + differences.z + differences.w);
}

/// Adds to `sum` the absolute differences between the non-zero bytes of `reference` and four bytes of `source`,
/// at each of four alignments.
uint4 msad4(uint reference, uint2 source, uint4 sum) {
    uint3 shifted = (source.x >> uint3(8, 16, 24)) | (source.y << uint3(24, 16, 8));
    return uint4(__msad(reference, source.x, sum.x), __msad(reference, shifted.x, sum.y),
                 __msad(reference, shifted.y, sum.z), __msad(reference, shifted.z, sum.w));
}

/// `sum` plus the dot product of two sets of four unsigned bytes.
[[alias(__builtin_hlsl_dot4_add_packed)]] uint dot4add_u8packed(uint x, uint y, uint sum);

/// `sum` plus the dot product of two sets of four signed bytes.
[[alias(__builtin_hlsl_dot4_add_packed)]] int dot4add_i8packed(uint x, uint y, int sum);

/// Four signed bytes, each widened to 16 bits.
[[alias(__builtin_hlsl_unpack4x8)]]
int16_t4 unpack_s8s16(int8_t4_packed packed) { return (int16_t4)__signed_bytes((uint)packed); }

/// Four signed bytes, each widened to 32 bits.
[[alias(__builtin_hlsl_unpack4x8)]]
int4 unpack_s8s32(int8_t4_packed packed) { return (int4)__signed_bytes((uint)packed); }

/// Four unsigned bytes, each widened to 16 bits.
[[alias(__builtin_hlsl_unpack4x8)]]
uint16_t4 unpack_u8u16(uint8_t4_packed packed) { return (uint16_t4)__bytes((uint)packed); }

/// Four unsigned bytes, each widened to 32 bits.
[[alias(__builtin_hlsl_unpack4x8)]]
uint4 unpack_u8u32(uint8_t4_packed packed) { return (uint4)__bytes((uint)packed); }

/// The low byte of each component.
template <Integer S> [[alias(__builtin_hlsl_pack4x8)]]
int8_t4_packed pack_s8(vector<S, 4> x);

/// The low byte of each component.
template <Integer S> [[alias(__builtin_hlsl_pack4x8)]]
uint8_t4_packed pack_u8(vector<S, 4> x);

/// Each component, brought into the range from -128 to 127, as a byte.
template <Signed S> [[alias(__builtin_hlsl_pack4x8_clamp_signed)]]
int8_t4_packed pack_clamp_s8(vector<S, 4> x) { return pack_s8(clamp((int4)x, -128, 127)); }

/// Each component, brought into the range from 0 to 255, as a byte.
template <Signed S> [[alias(__builtin_hlsl_pack4x8_clamp_unsigned)]]
uint8_t4_packed pack_clamp_u8(vector<S, 4> x) { return pack_u8(clamp((int4)x, 0, 255)); }
