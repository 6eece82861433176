// compile(dxil): -T cs_6_10
RWByteAddressBuffer Out;
groupshared uint Large[10000];

[numthreads(64, 1, 1), GroupSharedLimit(40000)]
void main(uint id : SV_GroupIndex) {
    Large[id] = GetGroupWaveIndex();               // check(dxil): @dx.op.getGroupWaveIndex(
    GroupMemoryBarrierWithGroupSync();
    Out.Store(4 * id, Large[GetGroupWaveCount()]); // check(dxil): @dx.op.getGroupWaveCount(
    if (dx::IsDebuggerPresent())                   // check(dxil): @dx.op.isDebuggerPresent(
        DebugBreak();                              // check(dxil): @dx.op.debugBreak(
}
// check(dxil): i32 24, i32 40000}
