// An `inout` argument in memory that other threads write is passed by reference, so their writes survive the call.
// run: -T cs_6_0
struct Tally { uint counts[4]; };
RWStructuredBuffer<Tally> Tallies : register(u1); // data: 7 7 7 7
// expect: 20 21 22 23
RWStructuredBuffer<uint> Seen : register(u2); // expect: 10 11 12 13
groupshared uint Row[4];

void fill(inout uint row[4], uint lane) { row[lane] = 10 + lane; }
void count(inout Tally tally, uint lane) { tally.counts[lane] = 20 + lane; }
void forward(inout Tally tally, uint lane) { count(tally, lane); }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Row[lane] = 99;
    GroupMemoryBarrierWithGroupSync();
    fill(Row, lane);
    forward(Tallies[0], lane);
    GroupMemoryBarrierWithGroupSync();
    Seen[lane] = Row[lane];
}
