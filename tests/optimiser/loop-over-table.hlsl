// A very short loop over constants folds away, whether it counts in its header or in its body.
// compile(dxil): -T cs_6_0
// absent(dxil): getelementptr
// run: -T cs_6_0
#include "put.hlsli"

static const int Primes[4] = { 2, 3, 5, 7 };

[numthreads(1, 1, 1)]
void main() {
    int sum = hide(0), at = 1;
    for (int i = 0; i < 4; i++) sum += Primes[i];
    put(sum); // expect: 17
    while (at < 3) sum *= Primes[at++];
    put(sum); // expect: 255
}
