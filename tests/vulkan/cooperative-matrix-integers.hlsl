// compile(spirv): -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3
#include <vk/khr/cooperative_matrix.h>
using namespace vk::khr;
static const vk::CooperativeMatrixLayout ByRows = vk::CooperativeMatrixLayoutRowMajorKHR;
globallycoherent RWStructuredBuffer<int> Data;

[numthreads(32, 1, 1)]
void main() {
    using Narrow = CooperativeMatrixA<uint16_t, vk::ScopeSubgroup, 16, 8>;
    Narrow a = Narrow::Load<vk::MemoryAccessNontemporalMask, ByRows>(Data, 0, 8);
    using Right = CooperativeMatrixB<int, vk::ScopeSubgroup, 8, 16>;
    Right b = Right::CoherentLoad<ByRows>(Data, 256, 16);
    using Sum = CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 16>;
    cooperativeMatrixSaturatingMultiplyAdd(a.cast<int>(), b / b, Sum::Splat(Data[7])).Store<ByRows>(Data, 0, 16);
}
// check: OpMemoryModel Logical Vulkan
// check: OpCooperativeMatrixLoadKHR ... Nontemporal
// check: OpCooperativeMatrixLoadKHR ... %uint_5
// check: OpUConvert
// check: OpBitcast
// check: OpSDiv
// check: OpCooperativeMatrixMulAddKHR ... MatrixResultSignedComponentsKHR|SaturatingAccumulationKHR
// absent: Coherent
