// Every shape takes its operands from the start of one list, which covers the four quadrants and both axes.
// run: -T cs_6_0 -DREAL=float
// run: -T cs_6_2 -enable-16bit-types -DREAL=half
// tolerance: 2e-3
#include "put.hlsli"

static const float Y[16] = {1, 1, -1, -1, 0.5, 3, -2, -0.25, 0, 0, 2, -2, 7, -5, 0.125, 9};
static const float X[16] = {1, -1, -1, 1, 2, -4, 0.5, -8, 3, -3, 0, 0, 24, 12, -0.125, -1};

template <int N> void on_vector() {
    vector<REAL, N> y, x;
    [unroll] for (int i = 0; i < N; ++i) {
        y[i] = (REAL)hide(Y[i]);
        x[i] = (REAL)hide(X[i]);
    }
    vector<REAL, N> angles = atan2(y, x);
    [unroll] for (int j = 0; j < N; ++j) put(angles[j]);
}

template <int R, int C> void on_matrix() {
    matrix<REAL, R, C> y, x;
    [unroll] for (int i = 0; i < R * C; ++i) {
        y[i / C][i % C] = (REAL)hide(Y[i]);
        x[i / C][i % C] = (REAL)hide(X[i]);
    }
    matrix<REAL, R, C> angles = atan2(y, x);
    [unroll] for (int j = 0; j < R * C; ++j) put(angles[j / C][j % C]);
}

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int i = 0; i < 16; ++i) put(atan2((REAL)hide(Y[i]), (REAL)hide(X[i])));
    // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
    // expect: ~0.00000 ~3.14159 ~1.57080 ~-1.57080 ~0.28379 ~-0.39479 ~2.35619 ~1.68145
    on_vector<1>(); // expect: ~0.78540
    on_vector<2>(); // expect: ~0.78540 ~2.35619
    on_vector<3>(); // expect: ~0.78540 ~2.35619 ~-2.35619
    on_vector<4>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540
    on_matrix<1, 1>(); // expect: ~0.78540
    on_matrix<1, 2>(); // expect: ~0.78540 ~2.35619
    on_matrix<1, 3>(); // expect: ~0.78540 ~2.35619 ~-2.35619
    on_matrix<1, 4>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540
    on_matrix<2, 1>(); // expect: ~0.78540 ~2.35619
    on_matrix<2, 2>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540
    on_matrix<2, 3>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809
    on_matrix<2, 4>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
    on_matrix<3, 1>(); // expect: ~0.78540 ~2.35619 ~-2.35619
    on_matrix<3, 2>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809
    on_matrix<3, 3>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
                       // expect: ~0.00000
    on_matrix<3, 4>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
                       // expect: ~0.00000 ~3.14159 ~1.57080 ~-1.57080
    on_matrix<4, 1>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540
    on_matrix<4, 2>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
    on_matrix<4, 3>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
                       // expect: ~0.00000 ~3.14159 ~1.57080 ~-1.57080
    on_matrix<4, 4>(); // expect: ~0.78540 ~2.35619 ~-2.35619 ~-0.78540 ~0.24498 ~2.49809 ~-1.32582 ~-3.11035
                       // expect: ~0.00000 ~3.14159 ~1.57080 ~-1.57080 ~0.28379 ~-0.39479 ~2.35619 ~1.68145
}
