// Matrices that the invocations of a subgroup or a workgroup hold and multiply together: SPV_KHR_cooperative_matrix.
//
// All invocations of a matrix's scope must run each operation but Get and Set together, with the same arguments. The
// device lists the sizes and components that it has in vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR.

#ifndef _HLSL_VK_KHR_COOPERATIVE_MATRIX_H_
#define _HLSL_VK_KHR_COOPERATIVE_MATRIX_H_

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "CooperativeMatrix requires a minimum of SPIR-V 1.6; pass -fspv-target-env=vulkan1.3"
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace khr {
namespace detail {

// The flags of an access that other invocations take part in.
static const uint SharedLoad = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint SharedStore = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

template <typename Matrix, typename T> [[vk::ext_instruction(/* OpCooperativeMatrixLoadKHR */ 4457)]]
Matrix Load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T> [[vk::ext_instruction(4457)]]
Matrix Load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer> [[vk::ext_instruction(4457)]]
Matrix LoadThrough(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename T, typename Matrix> [[vk::ext_instruction(/* OpCooperativeMatrixStoreKHR */ 4458)]]
void Store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename T, typename Matrix> [[vk::ext_instruction(4458)]]
void Store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access,
           uint scope);

template <typename Pointer, typename Matrix> [[vk::ext_instruction(4458)]]
void StoreThrough(Pointer first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename C> [[vk::ext_instruction(/* OpCooperativeMatrixMulAddKHR */ 4459)]]
C MultiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint flags);

template <typename Matrix, typename T> [[vk::ext_instruction(/* OpMatrixTimesScalar */ 143)]]
Matrix Scale(Matrix value, T factor);

template <typename Matrix, typename T> [[vk::ext_instruction(/* OpCompositeConstruct */ 80)]] Matrix Fill(T value);

template <uint bytes> struct UnsignedOfSize { using Type = uint; };
template <> struct UnsignedOfSize<8> { using Type = uint64_t; };

// Only a matrix in a variable can have an index that is not a constant.
template <typename T>
using LocalPointer = SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, /* Function */ 7> >, T>;

template <typename T, typename Matrix> [[vk::ext_instruction(/* OpAccessChain */ 65)]]
LocalPointer<T> Component([[vk::ext_reference]] Matrix variable, uint index);

template <typename T, typename Pointer> [[vk::ext_instruction(/* OpLoad */ 61)]] T Read(Pointer from);
template <typename Pointer, typename T> [[vk::ext_instruction(/* OpStore */ 62)]] void Write(Pointer to, T value);

}

/// A matrix whose components are spread over the invocations of `scope`, in a way that only the device knows.
template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
class CooperativeMatrix {
    using SpirvMatrixType = SpirvOpaqueType</* OpTypeCooperativeMatrixKHR */ 4456, ComponentType,
                                            integral_constant<uint, scope>, integral_constant<uint, rows>,
                                            integral_constant<uint, columns>, integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<ComponentType>;

    static const bool hasSignedIntegerComponentType = Arithmetic::kind == util::detail::Signed;

    [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022), vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix _wrap(SpirvMatrixType value) {
        CooperativeMatrix wrapped = {value};
        return wrapped;
    }

    /// A matrix with `value` in every component.
    static CooperativeMatrix Splat(ComponentType value) { return _wrap(detail::Fill<SpirvMatrixType>(value)); }

    /// How many components this invocation holds.
    static uint GetLength() { return __builtin_spv_CooperativeMatrixLengthKHR<SpirvMatrixType>(); }

    /// One of this invocation's components. `index` must be less than `GetLength()`.
    ComponentType Get(uint index) {
        SpirvMatrixType copy = _matrix;
        return detail::Read<ComponentType>(detail::Component<ComponentType>(copy, index));
    }

    /// Changes one of this invocation's components. `index` must be less than `GetLength()`.
    void Set(ComponentType value, uint index) {
        SpirvMatrixType copy = _matrix;
        detail::Write(detail::Component<ComponentType>(copy, index), value);
        _matrix = copy;
    }

    /// The same matrix, with each component cast to another type.
    template <typename NewComponentType> CooperativeMatrix<NewComponentType, scope, rows, columns, use> cast() {
        using Conversion = util::ConversionSelector<ComponentType, NewComponentType>;
        if (Conversion::from == util::detail::Unsigned && Conversion::to == util::detail::Signed
            && sizeof(NewComponentType) > sizeof(ComponentType)) {
            using Wider = typename detail::UnsignedOfSize<sizeof(NewComponentType)>::Type;
            return _convert<Wider>().template _convert<NewComponentType>();
        }
        return _convert<NewComponentType>();
    }

    template <typename NewComponentType> CooperativeMatrix<NewComponentType, scope, rows, columns, use> _convert() {
        using Result = CooperativeMatrix<NewComponentType, scope, rows, columns, use>;
        using Conversion = util::ConversionSelector<ComponentType, NewComponentType>;
        return Result::_wrap(Conversion::template Convert<typename Result::SpirvMatrixType>(_matrix));
    }

    /// Each component with the opposite sign.
    CooperativeMatrix negate() { return _wrap(Arithmetic::Negate(_matrix)); }

    // These work component by component.
    CooperativeMatrix operator+(CooperativeMatrix other) { return _wrap(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return _wrap(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return _wrap(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return _wrap(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(ComponentType factor) { return _wrap(detail::Scale(_matrix, factor)); }

    /// Reads a matrix that starts at `data[index]`. Its rows or columns are `stride` elements apart.
    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return Load<MemoryAccessMaskNone, layout>(data, index, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return _wrap(detail::Load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    /// Reads a matrix that starts at `data[index]`. Its rows or columns are `stride` elements apart.
    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return Load<MemoryAccessMaskNone, layout>(data, index, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return _wrap(detail::Load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    /// Reads a matrix from groupshared memory. Its rows or columns are `stride` elements apart.
    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return Load<MemoryAccessMaskNone, layout>(data, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return _wrap(
            detail::LoadThrough<SpirvMatrixType>(data, layout, stride, access | detail::SharedLoad, ScopeWorkgroup));
    }

    /// As `Load`, and sees what other groups have written.
    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return CoherentLoad<MemoryAccessMaskNone, layout>(data, index, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return _wrap(
            detail::Load<SpirvMatrixType>(data[index], layout, stride, access | detail::SharedLoad, ScopeQueueFamily));
    }

    /// Writes the matrix from `data[index]` on. Its rows or columns are `stride` elements apart.
    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        Store<MemoryAccessMaskNone, layout>(data, index, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::Store(data[index], _matrix, layout, stride, access);
    }

    /// Writes the matrix to groupshared memory. Its rows or columns are `stride` elements apart.
    template <CooperativeMatrixLayout layout, typename T> void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        Store<MemoryAccessMaskNone, layout>(data, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        detail::StoreThrough(data, _matrix, layout, stride, access | detail::SharedStore, ScopeWorkgroup);
    }

    /// As `Store`, and other groups can see it.
    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        CoherentStore<MemoryAccessMaskNone, layout>(data, index, stride);
    }

    /// The same, with flags from `MemoryAccessMask` that take no operand.
    template <uint access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::Store(data[index], _matrix, layout, stride, access | detail::SharedStore, ScopeQueueFamily);
    }
};

/// The left factor of a product.
template <typename ComponentType, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<ComponentType, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

/// The right factor of a product.
template <typename ComponentType, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<ComponentType, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

/// What a product is added to.
template <typename ComponentType, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<ComponentType, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

namespace detail {

template <uint flags, typename A, typename B, typename C> C Accumulate(A a, B b, C c) {
    const uint signs = (A::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixASignedComponentsKHRMask : 0)
                     | (B::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask : 0)
                     | (C::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask
                                                           | CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask
                                                         : 0);
    return C::_wrap(MultiplyAdd(a._matrix, b._matrix, c._matrix, flags | signs));
}

}

/// `a * b + c`. The accumulator's components may be wider than those of the factors.
template <typename A, Scope scope, uint rows, uint columns, uint K, typename B, typename C>
CooperativeMatrixAccumulator<C, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<A, scope, rows, K> a, CooperativeMatrixB<B, scope, K, columns> b,
    CooperativeMatrixAccumulator<C, scope, rows, columns> c) {
    return detail::Accumulate<CooperativeMatrixOperandsMaskNone>(a, b, c);
}

/// `a * b + c` of integers, where the sum saturates and does not wrap.
template <typename A, Scope scope, uint rows, uint columns, uint K, typename B, typename C>
CooperativeMatrixAccumulator<C, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<A, scope, rows, K> a, CooperativeMatrixB<B, scope, K, columns> b,
    CooperativeMatrixAccumulator<C, scope, rows, columns> c) {
    return detail::Accumulate<CooperativeMatrixOperandsSaturatingAccumulationKHRMask>(a, b, c);
}

}
}

#endif
