// Functions of whole vectors and matrices.

/// Whether some component is not zero.
template <Anys T> [[alias(__builtin_hlsl_any)]] bool any(T x);

/// Whether no component is zero.
template <Anys T> [[alias(__builtin_hlsl_all)]] bool all(T x);

/// The sum of the products of the components.
template <Numeric S, int N> [[alias(__builtin_hlsl_dot)]] S dot(vector<S, N> x, vector<S, N> y);

/// `sum` plus the dot product of two pairs of halves, which is computed in 32 bits.
[[alias(__builtin_hlsl_dot2_add)]]
float dot2add(half2 x, half2 y, float sum) { return dot((float2)x, (float2)y) + sum; }

/// The vector at right angles to both, as long as the area that they span.
template <Float S> [[alias(__builtin_hlsl_cross)]] vector<S, 3> cross(vector<S, 3> x, vector<S, 3> y) {
    return x.yzx * y.zxy - x.zxy * y.yzx;
}

/// The Euclidean length.
template <Float S, int N> [[alias(__builtin_hlsl_length)]] S length(vector<S, N> x) {
    return N == 1 ? abs(x[0]) : sqrt(dot(x, x));
}

/// The distance between two points.
template <Float S, int N> [[alias(__builtin_hlsl_distance)]]
S distance(vector<S, N> x, vector<S, N> y) { return length(x - y); }

/// The vector of length 1 in the direction of `x`.
template <Float S, int N> [[alias(__builtin_hlsl_normalize)]] vector<S, N> normalize(vector<S, N> x) {
    return x * rsqrt(dot(x, x));
}

/// The direction of a ray after it bounces off a surface.
template <Float S, int N> [[alias(__builtin_hlsl_reflect)]]
vector<S, N> reflect(vector<S, N> incident, vector<S, N> normal) {
    return incident - 2 * dot(incident, normal) * normal;
}

/// The direction of a ray after it enters a surface, or zero if it is wholly reflected.
template <Float S, int N> [[alias(__builtin_hlsl_refract)]]
vector<S, N> refract(vector<S, N> incident, vector<S, N> normal, S ratio) {
    S cosine = dot(incident, normal);
    S square = 1 - ratio * ratio * (1 - cosine * cosine);
    vector<S, N> bent = ratio * incident - (ratio * cosine + sqrt(square)) * normal;
    return select((vector<bool, N>)(square >= 0), bent, (vector<S, N>)0);
}

/// `normal` if `reference` points against `incident`, and otherwise `-normal`.
template <Float S, int N>
vector<S, N> faceforward(vector<S, N> normal, vector<S, N> incident, vector<S, N> reference) {
    return select((vector<bool, N>)(dot(incident, reference) < 0), normal, -normal);
}

/// The distance vector of fixed-function lighting.
template <Numeric S> vector<S, 4> dst(vector<S, 4> x, vector<S, 4> y) { return vector<S, 4>(1, x.y * y.y, x.z, y.w); }

/// The ambient, diffuse and specular coefficients of fixed-function lighting, and 1.
template <Float S> vector<S, 4> lit(S n_dot_l, S n_dot_h, S exponent) {
    S specular = select(or(n_dot_l < 0, n_dot_h < 0), (S)0, pow(n_dot_h, exponent));
    return vector<S, 4>(1, max(n_dot_l, (S)0), specular, 1);
}

/// The product of linear algebra. A vector is a row on the left and a column on the right.
template <Numeric S, int R, int K, int C> [[alias(__builtin_hlsl_matrix_multiply)]]
matrix<S, R, C> mul(matrix<S, R, K> x, matrix<S, K, C> y);
template <Numeric S, int K, int C> [[alias(__builtin_hlsl_matrix_multiply)]]
vector<S, C> mul(vector<S, K> x, matrix<S, K, C> y);
template <Numeric S, int R, int K> [[alias(__builtin_hlsl_matrix_multiply)]]
vector<S, R> mul(matrix<S, R, K> x, vector<S, K> y);
template <Numeric S, int N> [[alias(__builtin_hlsl_dot)]] S mul(vector<S, N> x, vector<S, N> y);
template <Numeric S> [[alias(__builtin_hlsl_multiply)]] S mul(S x, S y);
template <Numeric S, int N> vector<S, N> mul(S x, vector<S, N> y) { return x * y; }
template <Numeric S, int N> vector<S, N> mul(vector<S, N> x, S y) { return x * y; }
template <Numeric S, int R, int C> matrix<S, R, C> mul(S x, matrix<S, R, C> y) { return x * y; }
template <Numeric S, int R, int C> matrix<S, R, C> mul(matrix<S, R, C> x, S y) { return x * y; }

/// The matrix whose rows are the columns of `x`.
template <Any S, int R, int C> [[alias(__builtin_hlsl_transpose)]] matrix<S, C, R> transpose(matrix<S, R, C> x);

/// The determinant of a square matrix.
template <Float S> [[alias(__builtin_hlsl_determinant)]] S determinant(matrix<S, 4, 4> x) {
    return x._11 * determinant(matrix<S, 3, 3>(x[1].yzw, x[2].yzw, x[3].yzw))
         - x._12 * determinant(matrix<S, 3, 3>(x[1].xzw, x[2].xzw, x[3].xzw))
         + x._13 * determinant(matrix<S, 3, 3>(x[1].xyw, x[2].xyw, x[3].xyw))
         - x._14 * determinant(matrix<S, 3, 3>(x[1].xyz, x[2].xyz, x[3].xyz));
}
template <Float S> [[alias(__builtin_hlsl_determinant)]]
S determinant(matrix<S, 3, 3> x) { return dot(x[0], cross(x[1], x[2])); }
template <Float S> [[alias(__builtin_hlsl_determinant)]]
S determinant(matrix<S, 2, 2> x) { return x._11 * x._22 - x._12 * x._21; }
template <Float S> S determinant(matrix<S, 1, 1> x) { return x._11; }
