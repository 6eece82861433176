// run: -T cs_6_2 -enable-16bit-types
#include "put.hlsli"

static const int Values[16] = {3, 0, -2, 7, 0, 5, 1, -9, 4, 0, -6, 8, 2, -1, 0, 11};

// The first values, row by row.
template <typename T, int R, int C> matrix<T, R, C> make() {
    matrix<T, R, C> m;
    [unroll] for (int i = 0; i < R * C; ++i) m[i / C][i % C] = (T)hide(Values[i]);
    return m;
}

[numthreads(1, 1, 1)]
void main() {
    put(transpose(make<bool, 3, 3>())); // expect: (1 1 1) (0 0 1) (1 1 1)
    put(transpose(make<bool, 3, 4>())); // expect: (1 0 1) (0 1 0) (1 1 1) (1 1 1)
    put(transpose(make<bool, 4, 4>())); // expect: (1 0 1 1) (0 1 0 1) (1 1 1 0) (1 1 1 1)
    put(transpose(make<bool, 4, 2>())); // expect: (1 1 0 1) (0 1 1 1)
    put(transpose(make<bool, 1, 3>())); // expect: (1) (0) (1)

    put(transpose(make<int, 3, 3>())); // expect: (3 7 1) (0 0 -9) (-2 5 4)
    put(transpose(make<int, 3, 4>())); // expect: (3 0 4) (0 5 0) (-2 1 -6) (7 -9 8)
    put(transpose(make<int, 4, 4>())); // expect: (3 0 4 2) (0 5 0 -1) (-2 1 -6 0) (7 -9 8 11)
    put(transpose(make<int, 4, 2>())); // expect: (3 -2 0 1) (0 7 5 -9)
    put(transpose(make<int, 1, 3>())); // expect: (3) (0) (-2)

    put(transpose(make<uint, 3, 3>())); // expect: (3 7 1) (0 0 -9) (-2 5 4)
    put(transpose(make<uint, 3, 4>())); // expect: (3 0 4) (0 5 0) (-2 1 -6) (7 -9 8)
    put(transpose(make<uint, 4, 4>())); // expect: (3 0 4 2) (0 5 0 -1) (-2 1 -6 0) (7 -9 8 11)
    put(transpose(make<uint, 4, 2>())); // expect: (3 -2 0 1) (0 7 5 -9)
    put(transpose(make<uint, 1, 3>())); // expect: (3) (0) (-2)

    put(transpose(make<int16_t, 3, 3>())); // expect: (3 7 1) (0 0 -9) (-2 5 4)
    put(transpose(make<int16_t, 3, 4>())); // expect: (3 0 4) (0 5 0) (-2 1 -6) (7 -9 8)
    put(transpose(make<int16_t, 4, 4>())); // expect: (3 0 4 2) (0 5 0 -1) (-2 1 -6 0) (7 -9 8 11)
    put(transpose(make<int16_t, 4, 2>())); // expect: (3 -2 0 1) (0 7 5 -9)
    put(transpose(make<int16_t, 1, 3>())); // expect: (3) (0) (-2)

    put(transpose(make<uint16_t, 3, 3>())); // expect: (3 7 1) (0 0 65527) (65534 5 4)
    put(transpose(make<uint16_t, 3, 4>())); // expect: (3 0 4) (0 5 0) (65534 1 65530) (7 65527 8)
    put(transpose(make<uint16_t, 4, 4>())); // expect: (3 0 4 2) (0 5 0 65535) (65534 1 65530 0) (7 65527 8 11)
    put(transpose(make<uint16_t, 4, 2>())); // expect: (3 65534 0 1) (0 7 5 65527)
    put(transpose(make<uint16_t, 1, 3>())); // expect: (3) (0) (65534)

    put(transpose(make<half, 3, 3>())); // expect: f32 (3 7 1) (0 0 -9) (-2 5 4)
    put(transpose(make<half, 3, 4>())); // expect: f32 (3 0 4) (0 5 0) (-2 1 -6) (7 -9 8)
    put(transpose(make<half, 4, 4>())); // expect: f32 (3 0 4 2) (0 5 0 -1) (-2 1 -6 0) (7 -9 8 11)
    put(transpose(make<half, 4, 2>())); // expect: f32 (3 -2 0 1) (0 7 5 -9)
    put(transpose(make<half, 1, 3>())); // expect: f32 (3) (0) (-2)

    put(transpose(make<float, 3, 3>())); // expect: f32 (3 7 1) (0 0 -9) (-2 5 4)
    put(transpose(make<float, 3, 4>())); // expect: f32 (3 0 4) (0 5 0) (-2 1 -6) (7 -9 8)
    put(transpose(make<float, 4, 4>())); // expect: f32 (3 0 4 2) (0 5 0 -1) (-2 1 -6 0) (7 -9 8 11)
    put(transpose(make<float, 4, 2>())); // expect: f32 (3 -2 0 1) (0 7 5 -9)
    put(transpose(make<float, 1, 3>())); // expect: f32 (3) (0) (-2)
}
