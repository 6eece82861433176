// run: -T cs_6_0
#include "put.hlsli"

static const int Primes[] = {2, 3, 5, 7, 11, 13};
static const float2 Corners[] = {0, 1, 2, 3, 4, 5};
static int counts[4];

struct Node {
    int2 links[3];
    bool flags[2];
};

[numthreads(1, 1, 1)]
void main() {
    put(Primes[hide(4)]);  // expect: 11
    put(Corners[hide(2)]); // expect: 4.0 5.0

    int grid[3][4];
    for (int i = 0; i < hide(12); ++i) grid[i / 4][i % 4] = i * i;
    int row[4] = grid[hide(1)];
    grid[1][2] = -1;
    put(row[hide(2)]); put(grid[hide(1)][hide(2)]); put(grid[2][3]); // expect: 36 -1 121

    // A write through an unknown index may change any element.
    int values[3] = {1, 2, 3};
    values[hide(1)] = 20;
    put(values[0] + values[1] + values[2]); // expect: 24

    Node nodes[2] = (Node[2])0;
    nodes[hide(1)].links[hide(2)].y = 5;
    nodes[0] = nodes[hide(1)];
    put(nodes[0].links[2]); put(nodes[0].flags[hide(1)]); // expect: 0 5 0

    counts[hide(2)] += 3;
    put(counts[2] + counts[hide(1)]);        // expect: 3
    put(uint(sizeof(Primes) / sizeof(int))); // expect: 6
}
