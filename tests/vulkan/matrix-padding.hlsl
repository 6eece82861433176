// Direct3D's rules put a member in the padding of a matrix's last row, which Vulkan allows only in an array.
// run: -T cs_6_0
// flags(spirv): -fvk-use-dx-layout
struct Bone { row_major float2x2 turns[2]; };
cbuffer Block : register(b0) {
    row_major float2x3 rows; // data: 1.0 2.0 3.0 0  4.0 5.0 6.0
    float tail;              // data: 7.0
    Bone bone;               // data: 0*8  8.0 9.0 0 0  10.0 11.0
    float2 end;              // data: 12.0 13.0
};
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(mul(float2(1, 1), rows)); // expect: 5.0 7.0 9.0
    put(rows[hide(1)][hide(2)]);  // expect: 6.0
    put(tail);                    // expect: 7.0
    Bone copy = bone;
    put(copy.turns[hide(1)]);     // expect: 8.0 9.0 10.0 11.0
    put(end);                     // expect: 12.0 13.0
}
