// A constant that becomes a min16float is rounded to a half, as in DXC, however wide the GPU's arithmetic is.
// run: -T cs_6_0
#include "put.hlsli"

static const min16float Tenth = 0.1;

[numthreads(1, 1, 1)]
void main() {
    put(float(Tenth));             // expect: 0.0999755859375
    put(float(min16float(5001)));  // expect: 5000.0
}
