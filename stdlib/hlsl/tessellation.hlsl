// Turning raw tessellation factors into those that the tessellator uses.

[[alias(__builtin_hlsl_partitioning)]] uint __partitioning();

static const uint __INTEGER = 0;
static const uint __POWER_OF_TWO = 1;
static const uint __FRACTIONAL_ODD = 2;
static const uint __FRACTIONAL_EVEN = 3;

template <Floats T> T __clamp_factor(T x) {
    uint mode = __partitioning();
    return clamp(x, (T)(mode == __FRACTIONAL_EVEN ? 2 : 1), (T)(mode == __FRACTIONAL_ODD ? 63 : 64));
}

template <Floats T> T __round_factor(T x) {
    uint mode = __partitioning();
    return mode == __INTEGER ? ceil(x) : mode == __POWER_OF_TWO ? asfloat((asuint(x) + 0x7fffff) & 0x7f800000) : x;
}

// With odd partitioning, an inside factor below 3 would leave a gap beside longer edges, so it follows `edges`.
template <Floats T> T __inside_factor(T scaled, T edges) {
    T clamped = __clamp_factor(scaled);
    return __partitioning() == __FRACTIONAL_ODD ? select(clamped < 3, min(__clamp_factor(edges), 3), clamped) : clamped;
}

template <Floats E, Floats T>
void __round_factors(E edges, T inside, out E rounded_edges, out T rounded_inside, out T unrounded_inside) {
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

static const uint __MEAN = 0;
static const uint __GREATEST = 1;
static const uint __LEAST = 2;

// `first` and `second` hold one edge of each axis, or between them all the edges.
template <Floats T> T __scaled_inside(uint rule, T mean, T first, T second, T scale) {
    T combined = rule == __MEAN ? mean : rule == __GREATEST ? max(first, second) : min(first, second);
    return __inside_factor(combined * saturate(scale), rule == __GREATEST ? combined : mean);
}

float __extreme(uint rule, float2 x) { return rule == __GREATEST ? max(x.x, x.y) : min(x.x, x.y); }

float1 __triangle_inside(uint rule, float3 x, float1 scale) {
    return __scaled_inside(rule, (x.x + x.y + x.z) / 3, __extreme(rule, x.xy), x.z, scale.x);
}

float2 __quad_inside(uint rule, float4 x, float1 scale) {
    return __scaled_inside(rule, (x.x + x.y + x.z + x.w) / 4, __extreme(rule, x.xy), __extreme(rule, x.zw), scale.x);
}

float2 __axes_inside(uint rule, float4 x, float2 scale) {
    float2 factors = __scaled_inside(rule, (x.xz + x.yw) / 2, x.xz, x.yw, scale);
    float2 raised = (float2)min(max(factors.x, factors.y), 3);
    return __partitioning() == __FRACTIONAL_ODD ? select(factors < 3, raised, factors) : factors;
}

/// Clamps and rounds an isoline's factors.
void ProcessIsolineTessFactors(float1 detail, float1 density, out float1 rounded_detail, out float1 rounded_density) {
    rounded_detail = __round_factor(__clamp_factor(detail));
    rounded_density = __round_factor(__clamp_factor(density));
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the mean of them.
void ProcessTriTessFactorsAvg(float3 raw, float1 scale, out float3 edges, out float1 inside, out float1 unrounded) {
    __round_factors(raw, __triangle_inside(__MEAN, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the greatest of them.
void ProcessTriTessFactorsMax(float3 raw, float1 scale, out float3 edges, out float1 inside, out float1 unrounded) {
    __round_factors(raw, __triangle_inside(__GREATEST, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the least of them.
void ProcessTriTessFactorsMin(float3 raw, float1 scale, out float3 edges, out float1 inside, out float1 unrounded) {
    __round_factors(raw, __triangle_inside(__LEAST, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the mean of them.
void ProcessQuadTessFactorsAvg(float4 raw, float1 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __quad_inside(__MEAN, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the greatest of them.
void ProcessQuadTessFactorsMax(float4 raw, float1 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __quad_inside(__GREATEST, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the least of them.
void ProcessQuadTessFactorsMin(float4 raw, float1 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __quad_inside(__LEAST, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the mean of them.
void Process2DQuadTessFactorsAvg(float4 raw, float2 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __axes_inside(__MEAN, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the greatest of them.
void Process2DQuadTessFactorsMax(float4 raw, float2 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __axes_inside(__GREATEST, max(raw, 0), scale), edges, inside, unrounded);
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the least of them.
void Process2DQuadTessFactorsMin(float4 raw, float2 scale, out float4 edges, out float2 inside, out float2 unrounded) {
    __round_factors(raw, __axes_inside(__LEAST, max(raw, 0), scale), edges, inside, unrounded);
}
