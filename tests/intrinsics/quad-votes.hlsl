// run: -T cs_6_7
#include "put.hlsli"

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint count = WaveGetLaneCount();
    bool2 votes = bool2(QuadAny(id == 5), QuadAll(id != 5));
    bool2 others = bool2(QuadAny(id == 1), QuadAll(id != 1));
    if (id == 6) {
        put(count);  // expect: 8
        put(votes);  // expect: 1 0
        put(others); // expect: 0 1
    }
}
