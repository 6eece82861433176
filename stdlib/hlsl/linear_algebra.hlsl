// The operations that <dx/linalg.h> is written with. A format is a `dx::linalg::ComponentType`.

template <LinAlg M, Numeric T> [[alias(__builtin_hlsl_linalg_fill)]]
void __builtin_LinAlg_FillMatrix(out M result, T value);

template <LinAlg M, LinAlg A> [[alias(__builtin_hlsl_linalg_copy)]]
void __builtin_LinAlg_CopyConvertMatrix(out M result, A source, bool transposes);

[[for(B, ByteAddressBuffer, RWByteAddressBuffer)]]
template <LinAlg M> [[alias(__builtin_hlsl_linalg_load)]]
void __builtin_LinAlg_MatrixLoadFromDescriptor(out M result, B buffer, uint start, uint stride, uint layout,
                                               uint alignment);

template <LinAlg M> [[alias(__builtin_hlsl_linalg_store)]]
void __builtin_LinAlg_MatrixStoreToDescriptor(M source, RWByteAddressBuffer buffer, uint start, uint stride,
                                              uint layout, uint alignment);

template <LinAlg M> [[alias(__builtin_hlsl_linalg_add_to_buffer)]]
void __builtin_LinAlg_MatrixAccumulateToDescriptor(M source, RWByteAddressBuffer buffer, uint start, uint stride,
                                                   uint layout, uint alignment);

template <LinAlg M, Numeric T, int N> [[alias(__builtin_hlsl_linalg_load_shared)]]
void __builtin_LinAlg_MatrixLoadFromMemory(out M result, groupshared T memory[N], uint start, uint stride, uint layout);

template <LinAlg M, Numeric T, int N> [[alias(__builtin_hlsl_linalg_store_shared)]]
void __builtin_LinAlg_MatrixStoreToMemory(M source, groupshared T memory[N], uint start, uint stride, uint layout);

template <LinAlg M, Numeric T, int N> [[alias(__builtin_hlsl_linalg_add_to_shared)]]
void __builtin_LinAlg_MatrixAccumulateToMemory(M source, groupshared T memory[N], uint start, uint stride, uint layout);

template <LinAlg M> [[alias(__builtin_hlsl_linalg_length)]]
uint __builtin_LinAlg_MatrixLength(M source);

template <LinAlg M> [[alias(__builtin_hlsl_linalg_coordinate)]]
uint2 __builtin_LinAlg_MatrixGetCoordinate(M source, uint index);

template <Numeric T, LinAlg M> [[alias(__builtin_hlsl_linalg_element)]]
void __builtin_LinAlg_MatrixGetElement(out T result, M source, uint index);

template <LinAlg M, LinAlg A, Numeric T> [[alias(__builtin_hlsl_linalg_with_element)]]
void __builtin_LinAlg_MatrixSetElement(out M result, A source, uint index, T value);

[[alias(__builtin_hlsl_linalg_accumulator_layout)]]
uint __builtin_LinAlg_MatrixQueryAccumulatorLayout();

template <LinAlg M, LinAlg A, LinAlg B> [[alias(__builtin_hlsl_linalg_add)]]
void __builtin_LinAlg_MatrixAccumulate(out M result, A x, B y);

template <LinAlg M, LinAlg A, LinAlg B> [[alias(__builtin_hlsl_linalg_multiply)]]
void __builtin_LinAlg_MatrixMatrixMultiply(out M result, A x, B y);

template <LinAlg M, LinAlg A, LinAlg B, LinAlg C> [[alias(__builtin_hlsl_linalg_multiply_add)]]
void __builtin_LinAlg_MatrixMatrixMultiplyAccumulate(out M result, A x, B y, C sum);

template <Numeric R, int Rows, LinAlg M, Numeric T, int N> [[alias(__builtin_hlsl_linalg_transform)]]
void __builtin_LinAlg_MatrixVectorMultiply(out vector<R, Rows> result, M weights, bool is_signed, vector<T, N> x,
                                           uint format);

template <Numeric R, int Rows, LinAlg M, Numeric T, int N, Numeric B> [[alias(__builtin_hlsl_linalg_transform_add)]]
void __builtin_LinAlg_MatrixVectorMultiplyAdd(out vector<R, Rows> result, M weights, bool is_signed, vector<T, N> x,
                                              uint format, vector<B, Rows> bias, uint bias_format);

template <LinAlg M, Numeric T, int Rows, Numeric U, int Columns> [[alias(__builtin_hlsl_linalg_outer_product)]]
void __builtin_LinAlg_MatrixOuterProduct(out M result, vector<T, Rows> x, vector<U, Columns> y);

template <Numeric R, int Length, Numeric T, int N> [[alias(__builtin_hlsl_linalg_convert)]]
void __builtin_LinAlg_Convert(out vector<R, Length> result, vector<T, N> x, uint from, uint to);

template <Numeric T, int N> [[alias(__builtin_hlsl_linalg_add_vector_to_buffer)]]
void __builtin_LinAlg_VectorAccumulateToDescriptor(vector<T, N> x, RWByteAddressBuffer buffer, uint start,
                                                   uint alignment);
