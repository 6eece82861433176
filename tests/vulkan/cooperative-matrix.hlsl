// run(spirv): -T cs_6_2 -enable-16bit-types
// The test driver has matrices of 8 by 8, and waves of 8 lanes.
#include <vk/khr/cooperative_matrix.h>

static const vk::CooperativeMatrixLayout ByRows = vk::CooperativeMatrixLayoutRowMajorKHR;
static const vk::CooperativeMatrixLayout ByColumns = vk::CooperativeMatrixLayoutColumnMajorKHR;
using Left = vk::khr::CooperativeMatrixA<half, vk::ScopeSubgroup, 8, 8>;
using Right = vk::khr::CooperativeMatrixB<half, vk::ScopeSubgroup, 8, 8>;
using Sum = vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 8, 8>;

// Cell (r, c) holds 8 * r + c.
groupshared half Ramp[64];

// Read by columns, row r of this has a 1 in column r + 1, and its last row has a 2 in column 0.
StructuredBuffer<half> Shift : register(t0);
// data: f16 0*7 2  1 0*7  0 1 0*6  0 0 1 0*5  0*3 1 0*4  0*4 1 0*3  0*5 1 0 0  0*6 1 0

// So Ramp * Shift moves each row right by one, and twice its last cell to the front. Then 100 is added.
RWStructuredBuffer<float> Product : register(u1);
// expect: f32 114 100 101 102 103 104 105 106  130 108 109 110 111 112 113 114
// expect: f32 146 116 117 118 119 120 121 122  162 124 125 126 127 128 129 130
// expect: f32 178 132 133 134 135 136 137 138  194 140 141 142 143 144 145 146
// expect: f32 210 148 149 150 151 152 153 154  226 156 157 158 159 160 161 162

// (2 * 3 + 4) / 2 - 8 is -3. It is negated, each lane adds 1 to all of its components twice, and it is cast.
RWStructuredBuffer<int> Arithmetic : register(u2); // expect: 5*64
RWStructuredBuffer<uint> Length : register(u3);    // expect: 8

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    for (uint cell = lane; cell < 64; cell += 8) Ramp[cell] = half(cell);
    GroupMemoryBarrierWithGroupSync();
    Left ramp = Left::Load<ByRows>(vk::GetGroupSharedAddress(Ramp[0]), 8);
    Right shift = Right::Load<ByColumns>(Shift, 0, 8);
    vk::khr::cooperativeMatrixMultiplyAdd(ramp, shift, Sum::Splat(100)).Store<ByRows>(Product, 0, 8);

    Sum two = Sum::Splat(2);
    Sum value = ((two * Sum::Splat(3) + two * 2.0f) / two - Sum::Splat(8)).negate();
    for (uint round = 0; round < uint(Shift[7]); round++) {
        for (uint at = 0; at < Sum::GetLength(); at++) value.Set(value.Get(at) + 1, at);
    }
    if (Shift[0] != 0) value = two;
    value.cast<int>().CoherentStore<ByRows>(Arithmetic, 0, 8);
    Length[0] = Sum::GetLength();
}
