// Turning raw tessellation factors into those that the tessellator uses.

[[alias(__builtin_hlsl_partitioning), stages(hull)]] uint __partitioning();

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

float2 __match_axes(float2 factors) {
    float2 raised = (float2)min(max(factors.x, factors.y), 3);
    return __partitioning() == __FRACTIONAL_ODD ? select(factors < 3, raised, factors) : factors;
}

/// Clamps and rounds an isoline's factors.
void ProcessIsolineTessFactors(float1 detail, float1 density, out float1 rounded_detail, out float1 rounded_density) {
    rounded_detail = __round_factor(__clamp_factor(detail));
    rounded_density = __round_factor(__clamp_factor(density));
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the mean of them.
void ProcessTriTessFactorsAvg(float3 edges, float1 scale, out float3 rounded_edges,
                              out float1 rounded_inside, out float1 unrounded_inside) {
    float3 x = max(edges, 0);
    float1 combined = (x.x + x.y + x.z) / 3;
    float1 inside = (float1)__inside_factor(combined * saturate(scale), combined);
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the greatest of them.
void ProcessTriTessFactorsMax(float3 edges, float1 scale, out float3 rounded_edges,
                              out float1 rounded_inside, out float1 unrounded_inside) {
    float3 x = max(edges, 0);
    float1 combined = max(max(x.x, x.y), x.z);
    float1 inside = (float1)__inside_factor(combined * saturate(scale), combined);
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives a triangle's inside factor from the least of them.
void ProcessTriTessFactorsMin(float3 edges, float1 scale, out float3 rounded_edges,
                              out float1 rounded_inside, out float1 unrounded_inside) {
    float3 x = max(edges, 0);
    float1 combined = min(min(x.x, x.y), x.z);
    float1 inside = (float1)__inside_factor(combined * saturate(scale), (float1)((x.x + x.y + x.z) / 3));
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the mean of them.
void ProcessQuadTessFactorsAvg(float4 edges, float1 scale, out float4 rounded_edges,
                               out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float1 combined = (x.x + x.y + x.z + x.w) / 4;
    float2 inside = (float2)__inside_factor(combined * saturate(scale), combined);
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the greatest of them.
void ProcessQuadTessFactorsMax(float4 edges, float1 scale, out float4 rounded_edges,
                               out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float1 combined = max(max(x.x, x.y), max(x.z, x.w));
    float2 inside = (float2)__inside_factor(combined * saturate(scale), combined);
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives a quad's inside factor from the least of them.
void ProcessQuadTessFactorsMin(float4 edges, float1 scale, out float4 rounded_edges,
                               out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float1 combined = min(min(x.x, x.y), min(x.z, x.w));
    float2 inside = (float2)__inside_factor(combined * saturate(scale), (float1)((x.x + x.y + x.z + x.w) / 4));
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the mean of them.
void Process2DQuadTessFactorsAvg(float4 edges, float2 scale, out float4 rounded_edges,
                                 out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float2 combined = (x.xz + x.yw) / 2;
    float2 inside = (float2)__match_axes(__inside_factor(combined * saturate(scale), combined));
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the greatest of them.
void Process2DQuadTessFactorsMax(float4 edges, float2 scale, out float4 rounded_edges,
                                 out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float2 combined = max(x.xz, x.yw);
    float2 inside = (float2)__match_axes(__inside_factor(combined * saturate(scale), combined));
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}

/// Clamps and rounds edge factors, and derives each axis of a quad's inside factor from the least of them.
void Process2DQuadTessFactorsMin(float4 edges, float2 scale, out float4 rounded_edges,
                                 out float2 rounded_inside, out float2 unrounded_inside) {
    float4 x = max(edges, 0);
    float2 combined = min(x.xz, x.yw);
    float2 inside = (float2)__match_axes(__inside_factor(combined * saturate(scale), (float2)((x.xz + x.yw) / 2)));
    rounded_edges = __round_factor(__clamp_factor(edges));
    rounded_inside = __round_factor(inside);
    unrounded_inside = inside;
}
