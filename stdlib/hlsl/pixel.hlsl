// Derivatives, interpolation, and what else depends on rasterisation.

/// The rate of change of `x` across the screen.
template <Floats T> [[alias(__builtin_hlsl_ddx)]] T ddx(T x);

/// The rate of change of `x` across the screen, once for the quad.
template <Floats T> [[alias(__builtin_hlsl_ddx_coarse)]]
T ddx_coarse(T x);

/// The rate of change of `x` across the screen, for each pair of pixels.
template <Floats T> [[alias(__builtin_hlsl_ddx_fine)]]
T ddx_fine(T x);

/// The rate of change of `x` down the screen.
template <Floats T> [[alias(__builtin_hlsl_ddy)]] T ddy(T x);

/// The rate of change of `x` down the screen, once for the quad.
template <Floats T> [[alias(__builtin_hlsl_ddy_coarse)]]
T ddy_coarse(T x);

/// The rate of change of `x` down the screen, for each pair of pixels.
template <Floats T> [[alias(__builtin_hlsl_ddy_fine)]]
T ddy_fine(T x);

/// `abs(ddx(x)) + abs(ddy(x))`.
template <Floats T> [[alias(__builtin_hlsl_fwidth)]] T fwidth(T x) {
    return abs(ddx(x)) + abs(ddy(x));
}

[[alias(__builtin_hlsl_discard)]] void __discard(bool condition);

/// In a pixel shader, discards the pixel if some component is negative.
template <Anys T> void clip(Like<float, T> x) { __discard(any(x < 0)); }

/// Whether this lane runs only to give its quad derivatives.
[[alias(__builtin_hlsl_is_helper_lane)]] bool IsHelperLane();

/// An input's value at the centroid of the covered samples.
template <Numerics T> [[alias(__builtin_hlsl_evaluate_at_centroid)]]
T EvaluateAttributeCentroid(T input);

/// An input's value at a sample.
template <Numerics T> [[alias(__builtin_hlsl_evaluate_at_sample)]]
T EvaluateAttributeAtSample(T input, uint sample);

/// An input's value at an offset from the pixel's centre, in sixteenths of a pixel from -8 to 7.
template <Numerics T> [[alias(__builtin_hlsl_evaluate_snapped)]]
T EvaluateAttributeSnapped(T input, int2 offset);

/// A `nointerpolation` input's value at one of the primitive's vertices.
template <Anys T> [[alias(__builtin_hlsl_attribute_at_vertex)]]
T GetAttributeAtVertex(T input, uint vertex);

/// How many samples each pixel of the render target has.
[[alias(__builtin_hlsl_render_target_sample_count)]] uint GetRenderTargetSampleCount();

/// Where a sample of the render target lies, relative to the pixel's centre.
[[alias(__builtin_hlsl_render_target_sample_position)]]
float2 GetRenderTargetSamplePosition(int index);
