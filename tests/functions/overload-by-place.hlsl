// run: -T cs_6_0
#include "put.hlsli"

// Only a place can be an inout argument, so anything else takes the other overload.
int which(inout int x) { return 1; }
int which(float x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    int changing = hide(1);
    const int fixed = hide(1);
    put(which(changing));     // expect: 1
    put(which(fixed));        // expect: 2
    put(which(changing + 1)); // expect: 2
}
