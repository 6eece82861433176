// dispatch: 2 3
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(4, 2, 2)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID,
          uint index : SV_GroupIndex) {
    if (all(group == uint3(1, 2, 0)) && all(thread == uint3(3, 1, 1))) {
        put(id);    // expect: 7 5 1
        put(index); // expect: 15
    }
}
