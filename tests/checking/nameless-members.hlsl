// run: -T cs_6_0
#include "put.hlsli"

struct Outer {
    int before;
    struct {
        int x;
        struct { int y; };
    };
    struct { int z; } named;
    int sum() { return before + x + y + named.z; }
};

[numthreads(1, 1, 1)]
void main() {
    Outer outer = {1, hide(20), 300, 4000};
    outer.y += 100;
    put(uint(sizeof(Outer))); // expect: 16
    put(outer.sum());         // expect: 4421
}
