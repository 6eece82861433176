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
    put((bool3x3)make<int, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((bool3x4)make<int, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((bool4x4)make<int, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((int3x3)make<bool, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((int3x4)make<bool, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((int4x4)make<bool, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((bool3x3)make<float, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((bool3x4)make<float, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((bool4x4)make<float, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((float3x3)make<bool, 3, 3>()); // expect: f32 (1 0 1) (1 0 1) (1 1 1)
    put((float3x4)make<bool, 3, 4>()); // expect: f32 (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((float4x4)make<bool, 4, 4>()); // expect: f32 (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((bool3x3)make<half, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((bool3x4)make<half, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((bool4x4)make<half, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((half3x3)make<bool, 3, 3>()); // expect: f32 (1 0 1) (1 0 1) (1 1 1)
    put((half3x4)make<bool, 3, 4>()); // expect: f32 (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((half4x4)make<bool, 4, 4>()); // expect: f32 (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((bool3x3)make<int16_t, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((bool3x4)make<int16_t, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((bool4x4)make<int16_t, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((uint16_t3x3)make<bool, 3, 3>()); // expect: (1 0 1) (1 0 1) (1 1 1)
    put((uint16_t3x4)make<bool, 3, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((uint16_t4x4)make<bool, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1) (1 1 0 1)

    put((int16_t3x3)make<int, 3, 3>()); // expect: (3 0 -2) (7 0 5) (1 -9 4)
    put((int16_t3x4)make<int, 3, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((int16_t4x4)make<int, 4, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((int3x3)make<int16_t, 3, 3>()); // expect: (3 0 -2) (7 0 5) (1 -9 4)
    put((int3x4)make<int16_t, 3, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((int4x4)make<int16_t, 4, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((uint3x3)make<int16_t, 3, 3>()); // expect: (3 0 -2) (7 0 5) (1 -9 4)
    put((uint3x4)make<int16_t, 3, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((uint4x4)make<int16_t, 4, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((int3x3)make<uint16_t, 3, 3>()); // expect: (3 0 65534) (7 0 5) (1 65527 4)
    put((int3x4)make<uint16_t, 3, 4>()); // expect: (3 0 65534 7) (0 5 1 65527) (4 0 65530 8)
    put((int4x4)make<uint16_t, 4, 4>()); // expect: (3 0 65534 7) (0 5 1 65527) (4 0 65530 8) (2 65535 0 11)

    put((half3x3)make<int, 3, 3>()); // expect: f32 (3 0 -2) (7 0 5) (1 -9 4)
    put((half3x4)make<int, 3, 4>()); // expect: f32 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((half4x4)make<int, 4, 4>()); // expect: f32 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((int16_t3x3)make<half, 3, 3>()); // expect: (3 0 -2) (7 0 5) (1 -9 4)
    put((int16_t3x4)make<half, 3, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((int16_t4x4)make<half, 4, 4>()); // expect: (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((float3x3)make<uint16_t, 3, 3>()); // expect: f32 (3 0 65534) (7 0 5) (1 65527 4)
    put((float3x4)make<uint16_t, 3, 4>()); // expect: f32 (3 0 65534 7) (0 5 1 65527) (4 0 65530 8)
    put((float4x4)make<uint16_t, 4, 4>()); // expect: f32 (3 0 65534 7) (0 5 1 65527) (4 0 65530 8) (2 65535 0 11)

    put((half3x3)make<float, 3, 3>()); // expect: f32 (3 0 -2) (7 0 5) (1 -9 4)
    put((half3x4)make<float, 3, 4>()); // expect: f32 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((half4x4)make<float, 4, 4>()); // expect: f32 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((int64_t3x3)make<int, 3, 3>()); // expect: i64 (3 0 -2) (7 0 5) (1 -9 4)
    put((int64_t3x4)make<int, 3, 4>()); // expect: i64 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((int64_t4x4)make<int, 4, 4>()); // expect: i64 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    put((double3x3)make<int, 3, 3>()); // expect: f64 (3 0 -2) (7 0 5) (1 -9 4)
    put((double3x4)make<int, 3, 4>()); // expect: f64 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8)
    put((double4x4)make<int, 4, 4>()); // expect: f64 (3 0 -2 7) (0 5 1 -9) (4 0 -6 8) (2 -1 0 11)

    // A smaller matrix is the top left corner.
    put((int3x3)make<int, 4, 4>()); // expect: (3 0 -2) (0 5 1) (4 0 -6)
    put((bool3x4)make<bool, 4, 4>()); // expect: (1 0 1 1) (0 1 1 1) (1 0 1 1)
    put((bool2x3)make<int, 4, 4>()); // expect: (1 0 1) (0 1 1)
    put((int16_t4x1)make<half, 4, 4>()); // expect: (3) (0) (4) (2)
    put((half1x2)make<float, 4, 4>()); // expect: f32 (3 0)

    put((int4)make<int, 2, 2>());       // expect: 3 0 -2 7
    put((bool2x2)hide(int4(0, 4, 5, 0))); // expect: (0 1) (1 0)
    put((int16_t2x3)hide(-2.75));       // expect: -2*6
    put((int)make<half, 3, 3>());       // expect: 3
}
