// compile: -T cs_6_0
// A loop without effects stays if it waits for another group.
globallycoherent RWStructuredBuffer<uint> Ready;
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main() {
    while (Ready[0] == 0) {}
    Data[0] = 1;
}

// check(spirv): OpLoopMerge
// check(spirv): OpStore
// check(dxil): call ... bufferLoad
// check(dxil): br i1
// check(dxil): call ... bufferStore
