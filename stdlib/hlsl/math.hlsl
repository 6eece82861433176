// Functions of numbers, applied to each component.

/// The magnitude of `x`.
template <Numerics T> [[alias(__builtin_hlsl_abs)]] T abs(T x);

/// The lesser of two numbers. Of a number and NaN, the number.
template <Numerics T> [[alias(__builtin_hlsl_min)]] T min(T x, T y);

/// The greater of two numbers. Of a number and NaN, the number.
template <Numerics T> [[alias(__builtin_hlsl_max)]] T max(T x, T y);

/// `x`, brought into the range from `low` to `high`.
template <Numerics T> [[alias(__builtin_hlsl_clamp)]] T clamp(T x, T low, T high) { return min(max(x, low), high); }

/// `x`, brought into the range from 0 to 1.
template <Reals T> [[alias(__builtin_hlsl_saturate)]] T saturate(T x);

/// -1, 0 or 1, as `x` is negative, zero or positive.
template <Numerics T> [[alias(__builtin_hlsl_sign)]] Like<int, T> sign(T x) {
    return (Like<int, T>)(x > 0) - (Like<int, T>)(x < 0);
}

/// The greatest integer that is not above `x`.
template <Floats T> [[alias(__builtin_hlsl_floor)]] T floor(T x);

/// The least integer that is not below `x`.
template <Floats T> [[alias(__builtin_hlsl_ceil)]] T ceil(T x);

/// The nearest integer. Halves go to the even one.
template <Floats T> [[alias(__builtin_hlsl_round)]] T round(T x);

/// `x` rounded towards zero.
template <Floats T> [[alias(__builtin_hlsl_trunc)]] T trunc(T x);

/// `x - floor(x)`.
template <Floats T> [[alias(__builtin_hlsl_frac)]] T frac(T x);

/// The square root.
template <Floats T> [[alias(__builtin_hlsl_sqrt)]] T sqrt(T x);

/// The reciprocal of the square root.
template <Floats T> [[alias(__builtin_hlsl_rsqrt)]] T rsqrt(T x);

/// 2 to the power `x`.
template <Floats T> [[alias(__builtin_hlsl_exp2)]] T exp2(T x);

/// The logarithm to base 2.
template <Floats T> [[alias(__builtin_hlsl_log2)]] T log2(T x);

/// The sine of an angle in radians.
template <Floats T> [[alias(__builtin_hlsl_sin)]] T sin(T x);

/// The cosine of an angle in radians.
template <Floats T> [[alias(__builtin_hlsl_cos)]] T cos(T x);

/// The tangent of an angle in radians.
template <Floats T> [[alias(__builtin_hlsl_tan)]] T tan(T x);

/// The angle, in radians, whose sine is `x`.
template <Floats T> [[alias(__builtin_hlsl_asin)]] T asin(T x);

/// The angle, in radians, whose cosine is `x`.
template <Floats T> [[alias(__builtin_hlsl_acos)]] T acos(T x);

/// The angle, in radians, whose tangent is `x`.
template <Floats T> [[alias(__builtin_hlsl_atan)]] T atan(T x);

/// The hyperbolic sine.
template <Floats T> [[alias(__builtin_hlsl_sinh)]] T sinh(T x);

/// The hyperbolic cosine.
template <Floats T> [[alias(__builtin_hlsl_cosh)]] T cosh(T x);

/// The hyperbolic tangent.
template <Floats T> [[alias(__builtin_hlsl_tanh)]] T tanh(T x);

/// The angle of the point (`x`, `y`), from -pi to pi.
template <Floats T> [[alias(__builtin_hlsl_atan2)]] T atan2(T y, T x) {
    T angle = atan(y / x);
    Like<bool, T> is_below = y < 0;
    T half_turn = select(is_below, (T)-3.14159265358979323846, (T)3.14159265358979323846);
    return select(x == 0, half_turn * 0.5, select(x < 0, angle + half_turn, angle));
}

/// The sine and the cosine of an angle in radians.
template <Floats T> void sincos(T x, out T sine, out T cosine) {
    sine = sin(x);
    cosine = cos(x);
}

/// An angle in radians, as degrees.
template <Floats T> T degrees(T x) { return x * 57.295779513082320877; }

/// An angle in degrees, as radians.
template <Floats T> T radians(T x) { return x * 0.017453292519943295769; }

/// e to the power `x`.
template <Floats T> [[alias(__builtin_hlsl_exp)]] T exp(T x) { return exp2(x * 1.4426950408889634074); }

/// The natural logarithm.
template <Floats T> [[alias(__builtin_hlsl_log)]] T log(T x) { return log2(x) * 0.69314718055994530942; }

/// The logarithm to base 10.
template <Floats T> T log10(T x) { return log2(x) * 0.30102999566398119521; }

/// `x` to the power `y`. `x` may be negative only if `y` is the constant 2, or in HLSL 2016 a small whole constant.
template <Floats T> [[alias(__builtin_hlsl_pow)]] T pow(T x, T y) { return exp2(log2(x) * y); }

/// `1 / x`.
template <Reals T> T rcp(T x) { return 1 / x; }

/// The remainder of `x / y`, with the sign of `x`.
template <Floats T> [[alias(__builtin_hlsl_remainder)]] T fmod(T x, T y);

/// Splits `x` into a fraction, which it returns, and a whole part. Both have the sign of `x`.
template <Floats T> T modf(T x, out T whole) {
    T truncated = trunc(x);
    whole = truncated;
    return x - truncated;
}

/// Splits `x` into a mantissa of magnitude from 0.5 to 1, which it returns, and a power of 2.
template <Floats T> Like<float, T> frexp(T x, out Like<float, T> exponent) {
    Like<int, T> bits = asint((Like<float, T>)x);
    Like<bool, T> is_zero = x == 0;
    exponent = (Like<float, T>)select(is_zero, (Like<int, T>)0, ((bits >> 23) & 0xff) - 126);
    return asfloat(select(is_zero, (Like<int, T>)0, (bits & ~0x7f800000) | 0x3f000000));
}

/// `x` times 2 to the power `exponent`.
template <Floats T> T ldexp(T x, T exponent) { return x * exp2(exponent); }

/// `x * y + z`, with one rounding or two.
template <Numerics T> [[alias(__builtin_hlsl_mad)]] T mad(T x, T y, T z);

/// `x * y + z` of doubles, with one rounding.
template <Reals T> [[alias(__builtin_hlsl_fma)]]
Like<double, T> fma(Like<double, T> x, Like<double, T> y, Like<double, T> z);

/// `x` where `t` is 0, `y` where it is 1, and the line through those elsewhere.
template <Floats T> [[alias(__builtin_hlsl_lerp)]] T lerp(T x, T y, T t) { return x + t * (y - x); }

/// 0 if `x` is below `edge`, and otherwise 1.
template <Floats T> [[alias(__builtin_hlsl_step)]] T step(T edge, T x) { return select(x < edge, (T)0, (T)1); }

/// 0 below `low`, 1 above `high`, and a smooth curve between them. `low` may be the greater.
template <Floats T> [[alias(__builtin_hlsl_smoothstep)]] T smoothstep(T low, T high, T x) {
    T t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

/// Whether `x` is not a number.
template <Floats T> [[alias(__builtin_hlsl_is_nan)]] Like<bool, T> isnan(T x);

/// Whether `x` is infinite.
template <Floats T> [[alias(__builtin_hlsl_is_inf)]] Like<bool, T> isinf(T x);

/// Whether `x` is neither infinite nor NaN.
template <Floats T> [[alias(__builtin_hlsl_is_finite)]] Like<bool, T> isfinite(T x) { return !or(isnan(x), isinf(x)); }

/// Whether `x` is finite, and neither zero nor subnormal.
template <Floats T> Like<bool, T> isnormal(T x) {
    return and(isfinite(x), abs(x) >= (T)(sizeof(Component<T>) == 2 ? 6.103515625e-5 : 1.1754943508222875e-38));
}

/// Whether both hold. Both are evaluated.
template <Anys T> [[alias(__builtin_hlsl_and)]] Like<bool, T> and(Like<bool, T> x, Like<bool, T> y);

/// Whether either holds. Both are evaluated.
template <Anys T> [[alias(__builtin_hlsl_or)]] Like<bool, T> or(Like<bool, T> x, Like<bool, T> y);

/// `then` where `condition` holds, and `otherwise` elsewhere. Both are evaluated.
template <Anys T> [[alias(__builtin_hlsl_select)]] T select(Like<bool, T> condition, T then, T otherwise);
[[for(T, SamplerState, SamplerComparisonState)]] [[alias(__builtin_hlsl_select)]]
T select(bool condition, T then, T otherwise);
