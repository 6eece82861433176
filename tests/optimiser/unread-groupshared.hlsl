// run: -T cs_6_0
// compile(spirv): -T cs_6_0
// `Least` feeds only itself. The others reach a result: through a second array, or an atomic.
groupshared uint Least[4], First[4], Second[4], Count;
RWStructuredBuffer<uint> Results : register(u0); // expect: 20 30 0 10  9

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Least[thread] = First[thread] = thread * 10;
    Count = 5;
    GroupMemoryBarrierWithGroupSync();
    Least[thread] = min(Least[thread], Least[thread ^ 1]);
    Second[thread] = First[thread ^ 1];
    uint before;
    InterlockedAdd(Count, 1, before);
    GroupMemoryBarrierWithGroupSync();
    Results[thread] = Second[3 - thread];
    if (before == 8) Results[4] = before + 1;
}
// absent: %Least
