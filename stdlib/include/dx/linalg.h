// Matrices that a thread, a wave or a thread group multiplies in hardware. They need shader model 6.10.
//
//   using namespace dx::linalg;
//   using Weights = Matrix<ComponentType::F16, 8, 16, MatrixUse::A, MatrixScope::Thread>;
//   Weights weights = Weights::Load<MatrixLayout::RowMajor>(buffer, 0, 32);
//   vector<half, 8> layer = MultiplyAdd<half>(weights, inputs, bias);

#pragma once

#include <enable_if>
#include <type_traits>

#if __HLSL_VERSION >= 2021 && __SHADER_TARGET_MAJOR * 100 + __SHADER_TARGET_MINOR >= 610

#define SIZE_TYPE int

namespace dxil {

/// DXIL's number for each type of component.
enum class ComponentType : uint {
    Invalid, I1, I16, U16, I32, U32, I64, U64, F16, F32, F64,
    SNormF16, UNormF16, SNormF32, UNormF32, SNormF64, UNormF64, PackedS8x32, PackedU8x32,
    I8, U8, F8_E4M3FN, F8_E5M2, LastEntry
};

} // namespace dxil

namespace dx {
namespace linalg {

/// What a matrix or a vector holds. HLSL has no scalars of 8 bits, so four of those are packed into a `uint`.
struct ComponentType {
    enum ComponentEnum {
        I16 = 2, U16, I32, U32, I64, U64, F16, F32, F64,
        I8 = 19, U8, F8_E4M3FN, F8_E5M2
    };
};

/// The place of a matrix in `Accumulator += A * B`.
struct MatrixUse {
    enum MatrixUseEnum { A, B, Accumulator };
};

/// Which threads hold a matrix together. All of them must take part in each operation on it.
struct MatrixScope {
    enum MatrixScopeEnum { Thread, Wave, ThreadGroup };
};

/// How a matrix lies in memory. The optimal layouts are the driver's own, and the application converts to them.
struct MatrixLayout {
    enum MatrixLayoutEnum {
        RowMajor, ColMajor, MulOptimal, MulOptimalTranspose, OuterProductOptimal, OuterProductOptimalTranspose
    };
};

using ComponentEnum = ComponentType::ComponentEnum;
using MatrixUseEnum = MatrixUse::MatrixUseEnum;
using MatrixScopeEnum = MatrixScope::MatrixScopeEnum;
using MatrixLayoutEnum = MatrixLayout::MatrixLayoutEnum;

namespace __detail {

// The scalar in which components of a type are kept, and how many of them it holds.
template <ComponentEnum C> struct Storage { using Scalar = uint; static const int Packing = 4; };

// The component type of a scalar. One without any has `Invalid`.
template <typename T> struct ComponentOf { static const ComponentEnum Value = (ComponentEnum)0; };

#define __LINALG_SCALAR(T, NAME)                                                                                       \
    template <> struct Storage<ComponentType::NAME> { using Scalar = T; static const int Packing = 1; };               \
    template <> struct ComponentOf<T> { static const ComponentEnum Value = ComponentType::NAME; };
__LINALG_SCALAR(int, I32)
__LINALG_SCALAR(uint, U32)
__LINALG_SCALAR(int64_t, I64)
__LINALG_SCALAR(uint64_t, U64)
__LINALG_SCALAR(float, F32)
__LINALG_SCALAR(double, F64)
#if __HLSL_ENABLE_16_BIT
__LINALG_SCALAR(int16_t, I16)
__LINALG_SCALAR(uint16_t, U16)
__LINALG_SCALAR(half, F16)
#endif
#undef __LINALG_SCALAR

// The vector that holds `Count` components of a type.
template <ComponentEnum C, int Count> struct Packed {
    using Scalar = typename Storage<C>::Scalar;
    static const int Length = (Count + Storage<C>::Packing - 1) / Storage<C>::Packing;
    using Vector = vector<Scalar, Length>;
};

template <ComponentEnum To, ComponentEnum From, int Length>
using Converted = Packed<To, Length * Storage<From>::Packing>;

// `Result`, if `T` is a number.
template <typename T, typename Result>
using IfNumber = typename hlsl::enable_if<hlsl::is_arithmetic<T>::value, Result>::type;

} // namespace __detail

/// `Length` components of the type `Component`, at a byte offset in a buffer.
template <ComponentEnum Component, uint Length> struct VectorRef {
    ByteAddressBuffer Buf;
    uint Offset;
};

/// A vector whose bits stand for components of the type `Component`.
template <typename T, int N, ComponentEnum Component> struct InterpretedVector {
    vector<T, N> Data;
    static const ComponentEnum Interpretation = Component;
    /// How many components it stands for.
    static const int Size = N * __detail::Storage<Component>::Packing;
};

/// Says that the bits of `data` stand for components of the type `Component`.
template <ComponentEnum Component, typename T, int N>
InterpretedVector<T, N, Component> MakeInterpretedVector(vector<T, N> data) {
    InterpretedVector<T, N, Component> result;
    result.Data = data;
    return result;
}

/// Converts components of the type `From` to the type `To`, packing or unpacking those of 8 bits.
template <ComponentEnum To, ComponentEnum From, typename T, int N, typename Result = __detail::Converted<To, From, N> >
typename hlsl::enable_if<To != From, InterpretedVector<typename Result::Scalar, Result::Length, To> >::type
Convert(vector<T, N> data) {
    InterpretedVector<typename Result::Scalar, Result::Length, To> result;
    __builtin_LinAlg_Convert(result.Data, data, From, To);
    return result;
}

template <ComponentEnum To, ComponentEnum From, typename T, int N>
typename hlsl::enable_if<To == From, InterpretedVector<T, N, To> >::type Convert(vector<T, N> data) {
    return MakeInterpretedVector<To>(data);
}

/// A matrix of `M` rows and `N` columns, whose elements are spread over the threads of a wave or of a group.
template <ComponentEnum Component, int M, int N, MatrixUseEnum Use, MatrixScopeEnum Scope> class Matrix {
    using ElementType = typename __detail::Storage<Component>::Scalar;
    static const uint ElementsPerScalar = __detail::Storage<Component>::Packing;
    static const bool IsNativeScalar = ElementsPerScalar == 1;
    using HandleT = __builtin_LinAlgMatrix<Component, M, N, Use, Scope>;
    HandleT __handle;

    /// A matrix with `value` in every element.
    template <typename T> [[nodiscard]] static __detail::IfNumber<T, Matrix> Splat(T value) {
        Matrix result;
        __builtin_LinAlg_FillMatrix(result.__handle, value);
        return result;
    }

    /// The same elements with another component type or use, and transposed if that is asked for.
    template <ComponentEnum NewComponent, MatrixUseEnum NewUse = Use, bool Transpose = false>
    Matrix<NewComponent, (Transpose ? N : M), (Transpose ? M : N), NewUse, Scope> Cast() {
        Matrix<NewComponent, (Transpose ? N : M), (Transpose ? M : N), NewUse, Scope> result;
        __builtin_LinAlg_CopyConvertMatrix(result.__handle, __handle, Transpose);
        return result;
    }

    /// Reads a matrix from a buffer. `start`, `stride` and `alignment` are in bytes.
    static Matrix Load(ByteAddressBuffer buffer, uint start, uint stride, MatrixLayoutEnum layout,
                       uint alignment = 128) {
        Matrix result;
        __builtin_LinAlg_MatrixLoadFromDescriptor(result.__handle, buffer, start, stride, layout, alignment);
        return result;
    }

    static Matrix Load(RWByteAddressBuffer buffer, uint start, uint stride, MatrixLayoutEnum layout,
                       uint alignment = 128) {
        Matrix result;
        __builtin_LinAlg_MatrixLoadFromDescriptor(result.__handle, buffer, start, stride, layout, alignment);
        return result;
    }

    /// Reads a matrix from a groupshared array. `start` and `stride` count its elements.
    template <typename T, int Size>
    static __detail::IfNumber<T, Matrix> Load(groupshared T array[Size], uint start, uint stride,
                                              MatrixLayoutEnum layout) {
        static_assert(M * N <= Size * ElementsPerScalar, "the array is smaller than the matrix");
        Matrix result;
        __builtin_LinAlg_MatrixLoadFromMemory(result.__handle, array, start, stride, layout);
        return result;
    }

    /// Writes the matrix to a buffer. `start`, `stride` and `alignment` are in bytes.
    void Store(RWByteAddressBuffer buffer, uint start, uint stride, MatrixLayoutEnum layout, uint alignment = 128) {
        __builtin_LinAlg_MatrixStoreToDescriptor(__handle, buffer, start, stride, layout, alignment);
    }

    /// Writes the matrix to a groupshared array. `start` and `stride` count its elements.
    template <typename T, int Size>
    __detail::IfNumber<T, void> Store(groupshared T array[Size], uint start, uint stride, MatrixLayoutEnum layout) {
        static_assert(M * N <= Size * ElementsPerScalar, "the array is smaller than the matrix");
        __builtin_LinAlg_MatrixStoreToMemory(__handle, array, start, stride, layout);
    }

    /// Adds an accumulator's elements, each atomically, to a matrix in a buffer.
    void InterlockedAccumulate(RWByteAddressBuffer buffer, uint start, uint stride, MatrixLayoutEnum layout,
                               uint alignment = 128) {
        static_assert(Use == MatrixUse::Accumulator, "only an accumulator can be added to memory");
        __builtin_LinAlg_MatrixAccumulateToDescriptor(__handle, buffer, start, stride, layout, alignment);
    }

    /// Adds the elements of a wave's accumulator, each atomically, to a matrix in a groupshared array.
    template <typename T, int Size>
    __detail::IfNumber<T, void> InterlockedAccumulate(groupshared T array[Size], uint start, uint stride,
                                                      MatrixLayoutEnum layout) {
        static_assert(Use == MatrixUse::Accumulator && Scope == MatrixScope::Wave,
                      "only a wave's accumulator can be added to groupshared memory");
        static_assert(M * N <= Size * ElementsPerScalar, "the array is smaller than the matrix");
        __builtin_LinAlg_MatrixAccumulateToMemory(__handle, array, start, stride, layout);
    }

    /// How many of the elements this thread holds.
    uint Length() {
        static_assert(IsNativeScalar, "packed elements cannot be reached one by one");
        return __builtin_LinAlg_MatrixLength(__handle);
    }

    /// Where in the matrix one of this thread's elements is.
    uint2 GetCoordinate(uint index) {
        static_assert(IsNativeScalar, "packed elements cannot be reached one by one");
        return __builtin_LinAlg_MatrixGetCoordinate(__handle, index);
    }

    /// One of this thread's elements.
    ElementType Get(uint index) {
        static_assert(IsNativeScalar, "packed elements cannot be reached one by one");
        ElementType element;
        __builtin_LinAlg_MatrixGetElement(element, __handle, index);
        return element;
    }

    /// Changes one of this thread's elements.
    void Set(uint index, ElementType value) {
        static_assert(IsNativeScalar, "packed elements cannot be reached one by one");
        __builtin_LinAlg_MatrixSetElement(__handle, __handle, index, value);
    }

    /// Adds an A or a B matrix of the same size to an accumulator.
    template <ComponentEnum OtherComponent, MatrixUseEnum OtherUse>
    void Accumulate(const Matrix<OtherComponent, M, N, OtherUse, Scope> other) {
        static_assert(Use == MatrixUse::Accumulator && OtherUse != Use, "an accumulator takes an A or a B matrix");
        __builtin_LinAlg_MatrixAccumulate(__handle, __handle, other.__handle);
    }

    /// Adds the product of two matrices to an accumulator.
    template <ComponentEnum ComponentA, ComponentEnum ComponentB, int K>
    void MultiplyAccumulate(const Matrix<ComponentA, M, K, MatrixUse::A, Scope> a,
                            const Matrix<ComponentB, K, N, MatrixUse::B, Scope> b) {
        static_assert(Use == MatrixUse::Accumulator, "only an accumulator takes a product");
        __builtin_LinAlg_MatrixMatrixMultiplyAccumulate(__handle, a.__handle, b.__handle, __handle);
    }
};

/// A matrix that one thread holds. It can be loaded to multiply vectors, or be an outer product.
template <ComponentEnum Component, int M, int N, MatrixUseEnum Use>
class Matrix<Component, M, N, Use, MatrixScope::Thread> {
    using ElementType = typename __detail::Storage<Component>::Scalar;
    using HandleT = __builtin_LinAlgMatrix<Component, M, N, Use, MatrixScope::Thread>;
    HandleT __handle;

    /// Reads an A matrix from a buffer. `start`, `stride` and `alignment` are in bytes.
    template <MatrixLayoutEnum Layout>
    static Matrix Load(ByteAddressBuffer buffer, uint start, uint stride, uint alignment = 128) {
        static_assert(Use == MatrixUse::A, "a thread can load only an A matrix");
        Matrix result;
        __builtin_LinAlg_MatrixLoadFromDescriptor(result.__handle, buffer, start, stride, Layout, alignment);
        return result;
    }

    /// Adds an accumulator's elements, each atomically, to a matrix in the layout `OuterProductOptimal`.
    void InterlockedAccumulate(RWByteAddressBuffer buffer, uint start) {
        static_assert(Use == MatrixUse::Accumulator, "only an accumulator can be added to memory");
        __builtin_LinAlg_MatrixAccumulateToDescriptor(__handle, buffer, start, 0, MatrixLayout::OuterProductOptimal, 0);
    }
};

/// Whether the driver spreads an accumulator over the threads as it does an A matrix, or as a B matrix.
inline MatrixUseEnum AccumulatorLayout() {
    return (MatrixUseEnum)__builtin_LinAlg_MatrixQueryAccumulatorLayout();
}

/// The product of two matrices of a wave or of a group, with components of the type `Result`.
template <ComponentEnum Result, ComponentEnum ComponentA, ComponentEnum ComponentB, int M, int N, int K,
          MatrixScopeEnum Scope>
Matrix<Result, M, N, MatrixUse::Accumulator, Scope> Multiply(const Matrix<ComponentA, M, K, MatrixUse::A, Scope> a,
                                                             const Matrix<ComponentB, K, N, MatrixUse::B, Scope> b) {
    static_assert(Scope != MatrixScope::Thread, "a thread's matrix can multiply only vectors");
    Matrix<Result, M, N, MatrixUse::Accumulator, Scope> product;
    __builtin_LinAlg_MatrixMatrixMultiply(product.__handle, a.__handle, b.__handle);
    return product;
}

/// The product of two matrices of a wave or of a group, with their own component type.
template <ComponentEnum Component, int M, int N, int K, MatrixScopeEnum Scope>
Matrix<Component, M, N, MatrixUse::Accumulator, Scope> Multiply(const Matrix<Component, M, K, MatrixUse::A, Scope> a,
                                                                const Matrix<Component, K, N, MatrixUse::B, Scope> b) {
    return Multiply<Component, Component, Component>(a, b);
}

/// A thread's matrix times a vector, whose components are taken to be of the matrix's type.
template <typename Result, typename T, int M, int K, ComponentEnum Component>
__detail::IfNumber<T, vector<Result, M> > Multiply(Matrix<Component, M, K, MatrixUse::A, MatrixScope::Thread> weights,
                                                   vector<T, K> x) {
    vector<Result, M> product;
    __builtin_LinAlg_MatrixVectorMultiply(product, weights.__handle, hlsl::is_signed<Result>::value, x, Component);
    return product;
}

namespace __detail {

// The operation takes its bias in the type of its result, so a bias is converted first.
template <typename Result, int M, typename T> vector<Result, M> BiasAs(vector<T, M> bias) {
    return Convert<ComponentOf<Result>::Value, ComponentOf<T>::Value>(bias).Data;
}

template <typename Result, int M, ComponentEnum Component> vector<Result, M> BiasAs(VectorRef<Component, M> bias) {
    using Stored = typename Packed<Component, M>::Vector;
    Stored stored = bias.Buf.template Load<Stored>(bias.Offset);
    // Packed components come in fours, of which the last may be padding.
    return (vector<Result, M>)Convert<ComponentOf<Result>::Value, Component>(stored).Data;
}

template <typename Result, typename Handle, typename T, int N, int M>
vector<Result, M> MultiplyAdd(Handle weights, vector<T, N> x, ComponentEnum format, vector<Result, M> bias) {
    vector<Result, M> sum;
    __builtin_LinAlg_MatrixVectorMultiplyAdd(sum, weights, hlsl::is_signed<Result>::value, x, format, bias,
                                             ComponentOf<Result>::Value);
    return sum;
}

} // namespace __detail

/// A thread's matrix times a vector, plus a bias, which is a vector or a `VectorRef`.
template <typename Result, typename T, typename Bias, int M, int K, ComponentEnum Component>
__detail::IfNumber<T, vector<Result, M> >
MultiplyAdd(Matrix<Component, M, K, MatrixUse::A, MatrixScope::Thread> weights, vector<T, K> x, Bias bias) {
    return __detail::MultiplyAdd(weights.__handle, x, __detail::ComponentOf<T>::Value, __detail::BiasAs<Result, M>(bias));
}

/// The same for a vector whose components are packed.
template <typename Result, typename T, ComponentEnum Format, typename Bias, int M, int N, int K,
          ComponentEnum Component>
vector<Result, M> MultiplyAdd(Matrix<Component, M, K, MatrixUse::A, MatrixScope::Thread> weights,
                              InterpretedVector<T, N, Format> x, Bias bias) {
    static_assert(N == __detail::Packed<Format, K>::Length, "the vector needs one component a column");
    return __detail::MultiplyAdd(weights.__handle, x.Data, Format, __detail::BiasAs<Result, M>(bias));
}

/// The accumulator whose element in row `i` and column `j` is `x[i] * y[j]`.
template <ComponentEnum Result, typename T, int M, int N>
Matrix<Result, M, N, MatrixUse::Accumulator, MatrixScope::Thread> OuterProduct(vector<T, M> x, vector<T, N> y) {
    Matrix<Result, M, N, MatrixUse::Accumulator, MatrixScope::Thread> product;
    __builtin_LinAlg_MatrixOuterProduct(product.__handle, x, y);
    return product;
}

/// Adds the components of a vector, each atomically, to those in a buffer.
template <typename T, int N>
__detail::IfNumber<T, void> InterlockedAccumulate(vector<T, N> x, RWByteAddressBuffer buffer, uint start,
                                                  uint alignment = 64) {
    __builtin_LinAlg_VectorAccumulateToDescriptor(x, buffer, start, alignment);
}

} // namespace linalg
} // namespace dx

#endif
