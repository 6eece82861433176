// Operations across the lanes of a wave or a quad.

/// Whether this is the lowest active lane.
[[alias(__builtin_hlsl_wave_is_first_lane)]] bool WaveIsFirstLane();

/// This lane's position in its wave.
[[alias(__builtin_hlsl_wave_lane_index)]] uint WaveGetLaneIndex();

/// How many lanes a wave has.
[[alias(__builtin_hlsl_wave_lane_count)]] uint WaveGetLaneCount();

/// The wave's number within its thread group.
[[alias(__builtin_hlsl_group_wave_index)]] uint GetGroupWaveIndex();

/// How many waves the thread group has.
[[alias(__builtin_hlsl_group_wave_count)]] uint GetGroupWaveCount();

/// Whether `x` holds in some active lane.
[[alias(__builtin_hlsl_wave_any_true)]] bool WaveActiveAnyTrue(bool x);

/// Whether `x` holds in every active lane.
[[alias(__builtin_hlsl_wave_all_true)]] bool WaveActiveAllTrue(bool x);

/// Whether each component is the same in every active lane.
template <Anys T> [[alias(__builtin_hlsl_wave_all_equal)]] Like<bool, T> WaveActiveAllEqual(T x);

/// A bit for each active lane where `x` holds.
[[alias(__builtin_hlsl_wave_ballot)]] uint4 WaveActiveBallot(bool x);

/// `x` in another lane.
template <Anys T> [[alias(__builtin_hlsl_wave_read_lane_at)]] T WaveReadLaneAt(T x, uint lane);

/// `x` in the lowest active lane.
template <Anys T> [[alias(__builtin_hlsl_wave_read_lane_first)]] T WaveReadLaneFirst(T x);

/// In how many active lanes `x` holds.
[[alias(__builtin_hlsl_wave_count_bits)]] uint WaveActiveCountBits(bool x);

/// The sum of `x` over the active lanes.
template <Numerics T> [[alias(__builtin_hlsl_wave_sum)]] T WaveActiveSum(T x);

/// The product of `x` over the active lanes.
template <Numerics T> [[alias(__builtin_hlsl_wave_product)]] T WaveActiveProduct(T x);

/// The `&` of `x` over the active lanes.
template <StrictIntegers T> [[alias(__builtin_hlsl_wave_bit_and)]] T WaveActiveBitAnd(T x);

/// The `|` of `x` over the active lanes.
template <StrictIntegers T> [[alias(__builtin_hlsl_wave_bit_or)]] T WaveActiveBitOr(T x);

/// The `^` of `x` over the active lanes.
template <StrictIntegers T> [[alias(__builtin_hlsl_wave_bit_xor)]] T WaveActiveBitXor(T x);

/// The least of `x` over the active lanes.
template <Numerics T> [[alias(__builtin_hlsl_wave_min)]] T WaveActiveMin(T x);

/// The greatest of `x` over the active lanes.
template <Numerics T> [[alias(__builtin_hlsl_wave_max)]] T WaveActiveMax(T x);

/// In how many active lanes below this one `x` holds.
[[alias(__builtin_hlsl_wave_prefix_count_bits)]] uint WavePrefixCountBits(bool x);

/// The sum of `x` over the active lanes below this one.
template <Numerics T> [[alias(__builtin_hlsl_wave_prefix_sum)]] T WavePrefixSum(T x);

/// The product of `x` over the active lanes below this one.
template <Numerics T> [[alias(__builtin_hlsl_wave_prefix_product)]] T WavePrefixProduct(T x);

/// A bit for each active lane with the same `x` as this one.
template <Anys T> [[alias(__builtin_hlsl_wave_match)]] uint4 WaveMatch(T x);

/// The sum of `x` over the lanes of `mask` below this one.
template <Numerics T> [[alias(__builtin_hlsl_wave_multi_prefix_sum)]]
T WaveMultiPrefixSum(T x, uint4 mask);

/// The product of `x` over the lanes of `mask` below this one.
template <Numerics T> [[alias(__builtin_hlsl_wave_multi_prefix_product)]]
T WaveMultiPrefixProduct(T x, uint4 mask);

/// The `&` of `x` over the lanes of `mask` below this one.
template <Integers T> [[alias(__builtin_hlsl_wave_multi_prefix_bit_and)]]
T WaveMultiPrefixBitAnd(T x, uint4 mask);

/// The `|` of `x` over the lanes of `mask` below this one.
template <Integers T> [[alias(__builtin_hlsl_wave_multi_prefix_bit_or)]]
T WaveMultiPrefixBitOr(T x, uint4 mask);

/// The `^` of `x` over the lanes of `mask` below this one.
template <Integers T> [[alias(__builtin_hlsl_wave_multi_prefix_bit_xor)]]
T WaveMultiPrefixBitXor(T x, uint4 mask);

/// In how many lanes of `mask` below this one `x` holds.
[[alias(__builtin_hlsl_wave_multi_prefix_count_bits)]]
uint WaveMultiPrefixCountBits(bool x, uint4 mask) { return WaveMultiPrefixSum((uint)x, mask); }

/// `x` in another lane of the quad.
template <Anys T> [[alias(__builtin_hlsl_quad_read_lane_at)]]
T QuadReadLaneAt(T x, uint lane);

/// `x` in the lane of the quad that is beside this one.
template <Anys T> [[alias(__builtin_hlsl_quad_read_across_x)]]
T QuadReadAcrossX(T x);

/// `x` in the lane of the quad that is above or below this one.
template <Anys T> [[alias(__builtin_hlsl_quad_read_across_y)]]
T QuadReadAcrossY(T x);

/// `x` in the lane of the quad that is diagonally opposite this one.
template <Anys T> [[alias(__builtin_hlsl_quad_read_across_diagonal)]]
T QuadReadAcrossDiagonal(T x);

/// Whether `x` holds in some lane of the quad.
[[alias(__builtin_hlsl_quad_any)]] bool QuadAny(bool x);

/// Whether `x` holds in every lane of the quad.
[[alias(__builtin_hlsl_quad_all)]] bool QuadAll(bool x);
