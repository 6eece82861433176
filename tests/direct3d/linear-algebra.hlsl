// compile(dxil): -T cs_6_10 -enable-16bit-types
#include <dx/linalg.h>
using namespace dx::linalg;

ByteAddressBuffer In;
RWByteAddressBuffer Out;
groupshared float Tile[8 * 32];

using Left = Matrix<ComponentType::F16, 8, 16, MatrixUse::A, MatrixScope::Wave>;
using Right = Matrix<ComponentType::F16, 16, 32, MatrixUse::B, MatrixScope::Wave>;
using Sum = Matrix<ComponentType::F32, 8, 32, MatrixUse::Accumulator, MatrixScope::Wave>;
using Weights = Matrix<ComponentType::I8, 4, 8, MatrixUse::A, MatrixScope::Thread>;

[numthreads(32, 1, 1)]
void main() {
    // check(dxil): @dx.op.linAlgMatrixLoadFromDescriptor.mC8M8N16U0S1( ... i32 64, i32 32, i32 1, i32 128)
    Left a = Left::Load(In, 64, 32, MatrixLayout::ColMajor);
    // check(dxil): @dx.op.linAlgFillMatrix.mC8M16N32U1S1.f32( ... float 2.000000e+00)
    Right b = Right::Splat(2.0f);
    // check(dxil): @dx.op.linAlgMatrixMultiply.mC9M8N32U2S1.mC8M8N16U0S1.mC8M16N32U1S1(
    Sum sum = Multiply<ComponentType::F32>(a, b);
    // check(dxil): phi %dx.types.LinAlgMatrixC9M8N32U2S1
    // check(dxil): @dx.op.linAlgMatrixGetElement.f32.mC9M8N32U2S1(
    // check(dxil): @dx.op.linAlgMatrixSetElement.mC9M8N32U2S1.mC9M8N32U2S1.f32(
    for (uint at = 0; at < sum.Length(); at++)
        sum.Set(at, max(sum.Get(at), 0));
    // check(dxil): @dx.op.linAlgMatrixStoreToMemory.mC9M8N32U2S1.f32( ... addrspace(3)*
    sum.Store(Tile, 0, 32, MatrixLayout::RowMajor);

    // Eight components of 8 bits are two words.
    Weights weights = Weights::Load<MatrixLayout::RowMajor>(In, 0, 8);
    // check(dxil): @dx.op.linAlgMatVecMulAdd.v4i32.mC19M4N8U0S0.v2i32.v4i32( ... i1 true, <2 x i32> ... i32 19, <4 x i32>
    Out.Store(0, MultiplyAdd<int>(weights, MakeInterpretedVector<ComponentType::I8>(In.Load2(0)), In.Load<int4>(8)));
}
// check(dxil): !dx.targetTypes
