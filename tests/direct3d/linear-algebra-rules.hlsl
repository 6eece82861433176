// compile(dxil): -T lib_6_10
using Wave = __builtin_LinAlgMatrix<9, 8, 8, 0, 1>;
using Narrow = __builtin_LinAlgMatrix<9, 8, 2, 0, 1>;
using Larger = __builtin_LinAlgMatrix<9, 16, 8, 0, 1>;
RWByteAddressBuffer Out;

[shader("compute"), numthreads(32, 1, 1)]
void sizes() {
    Narrow narrow;
    __builtin_LinAlg_FillMatrix(narrow, 1); // error(dxil): has 4 to 128 columns, not 2
    __builtin_LinAlg_MatrixStoreToDescriptor(narrow, Out, 0, 32, 0, 128);

    Wave wave;
    Larger larger;
    __builtin_LinAlg_FillMatrix(wave, 1);
    __builtin_LinAlg_CopyConvertMatrix(larger, wave, false); // error(dxil): cannot change its size
    __builtin_LinAlg_MatrixStoreToDescriptor(larger, Out, 0, 32, 0, 128);
}
