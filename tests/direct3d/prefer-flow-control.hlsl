// An `if` without an attribute gets the flag's hint on DXIL, where 1 is [branch] and 2 is [flatten].
// compile: -T cs_6_0 -Gfp
// check(dxil): !"dx.controlflow.hints", i32 1
// absent(dxil): !"dx.controlflow.hints", i32 2
// check(spirv): OpSelectionMerge ... None
RWBuffer<uint> Out;

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    if (index > 1) Out[0] = index;
}
