// The branch on `a && b` goes into the one that computes `b`, and the same lanes take it.
// run: -T cs_6_0
RWStructuredBuffer<uint> Table : register(u1); // data: 1 0 1 1  1 1 0 1
RWStructuredBuffer<uint4> Results : register(u0);
// expect: 100 0 9 0  101 21 9 1  2 2 9 2  3 3 7 3

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint4 result = lane;
    if (lane != 3 && Table[lane + 4] && Table[lane * 2]) result.x = 98 + lane + WaveActiveCountBits(true);
    if (!(lane == 0 || Table[lane])) result.y = 20 + Table[lane + 4];
    bool is_set = lane > 2 && Table[lane];
    if (is_set) result.z = 6 * Table[0];
    result.z = is_set ? result.z + 1 : 9;
    for (result.w = 0; result.w < 8; result.w++) {
        if (result.w >= lane && Table[0]) {
            Table[1] = 0;
            break;
        }
    }
    Results[lane] = result;
}
