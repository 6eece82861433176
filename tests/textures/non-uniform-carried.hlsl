// An index keeps its mark into the next iteration of a loop, and through an array.
// compile: -T ps_6_0 -E looped
// compile: -T ps_6_0 -E looped -Od
// compile: -T ps_6_0 -E stored
// compile: -T ps_6_0 -E stored -Od
// check(spirv): OpCapability SampledImageArrayNonUniformIndexing
// check(dxil): @dx.op.createHandle( ... i1 true)
Texture2D Textures[8];

float4 looped(uint index : INDEX, uint count : COUNT) : SV_Target {
    float4 sum = 0;
    uint current = 0;
    for (uint at = 0; at < count; at++) {
        sum += Textures[current].Load(at);
        current = NonUniformResourceIndex(index + at);
    }
    return sum;
}

float4 stored(uint index : INDEX, uint which : WHICH) : SV_Target {
    uint indices[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    indices[which / 8] = NonUniformResourceIndex(index);
    return Textures[indices[which % 8]].Load(0);
}
