// Each copy of an unrolled loop has its own memory for an array, and the next copy does not show the last one's.
// compile(dxil): -T ps_6_0 -Zi -Qembed_debug
RWStructuredBuffer<float> Out;

void main(uint index : INDEX, float4 given : GIVEN) {
    [unroll] for (uint i = 0; i < 2; i++) {
        Out[i] = given.x;
        float table[3] = { given.y, given.z, given[i] };
        table[index % 3] += 1;
        Out[i + 2] = table[index / 3];
    }
}

// check: @llvm.dbg.declare(metadata [3 x float]* ... var:"table"
// check: @llvm.dbg.value(metadata float undef ... var:"table" !DIExpression()
// check: line:7
// check: @llvm.dbg.declare(metadata [3 x float]* ... var:"table"
