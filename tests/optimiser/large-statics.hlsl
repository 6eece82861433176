// A static array starts as zeros, however large it is.
// compile: -T cs_6_0 -D LENGTH=100000
// run: -T cs_6_0 -D LENGTH=300
#include "put.hlsli"

struct Grid { int count; int2 cells[2][LENGTH]; };
static Grid grid;

[numthreads(1, 1, 1)]
void main() {
    grid.cells[hide(1)][hide(298)] = 5;
    put(grid.cells[hide(1)][hide(298)]); // expect: 5 5
    put(grid.cells[hide(1)][hide(299)]); // expect: 0 0
    put(grid.cells[hide(0)][hide(0)]);   // expect: 0 0
}
