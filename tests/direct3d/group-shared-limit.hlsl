// compile(dxil): -T cs_6_0
groupshared float Large[8193]; // error: 32772 bytes of groupshared memory, and the most that it may have is 32768
RWBuffer<float> Values;

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Large[id] = Values[id];
    GroupMemoryBarrierWithGroupSync();
    Values[id] = Large[id ^ 1];
}
