// Enumerants of SPIR-V, and pointers to groupshared memory.

#ifndef _HLSL_VK_SPIRV_H_
#define _HLSL_VK_SPIRV_H_

namespace vk {

/// Which invocations take part in an operation, or see its effect.
enum Scope {
    ScopeCrossDevice,
    ScopeDevice,
    ScopeWorkgroup,
    ScopeSubgroup,
    ScopeInvocation,
    ScopeQueueFamily,
    ScopeShaderCallKHR,
    ScopeQueueFamilyKHR = ScopeQueueFamily,
    ScopeMax = 0x7fffffff,
};

/// The kind of memory that a pointer leads to.
enum StorageClass { StorageClassWorkgroup = 4 };

/// Flags of a load or a store.
enum MemoryAccessMask {
    MemoryAccessMaskNone = 0,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17,
    MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
    MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
    MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask,
};

/// The place of a cooperative matrix in `A * B + Accumulator`.
enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR,
    CooperativeMatrixUseMatrixBKHR,
    CooperativeMatrixUseMatrixAccumulatorKHR,
    CooperativeMatrixUseMax = 0x7fffffff,
};

/// How a cooperative matrix lies in memory.
enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR,
    CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202,
    CooperativeMatrixLayoutColumnBlockedInterleavedARM,
    CooperativeMatrixLayoutMax = 0x7fffffff,
};

/// Flags of a product of cooperative matrices of integers.
enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone = 0,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4,
};

/// A pointer to a `T` in groupshared memory, which `GetGroupSharedAddress` gives.
template <typename T>
using WorkgroupSpirvPointer =
    const SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, StorageClassWorkgroup> >, T>;

/// The address of a groupshared variable, or of a part of one.
template <typename T> [[vk::ext_instruction(/* OpCopyObject */ 83)]]
WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T place);

}

#endif
