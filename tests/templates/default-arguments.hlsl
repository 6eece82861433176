// run: -T cs_6_0
#include "put.hlsli"

struct Same { int apply(int x) { return x; } };
struct Twice { int apply(int x) { return 2 * x; } };
Same same() { Same it; return it; }

// The default is no Twice, but a call that gives one does not need it.
template <typename Step> int run(int x, Step step = same()) { return step.apply(x); }

[numthreads(1, 1, 1)]
void main() {
    Twice twice;
    put(run(hide(3), twice)); // expect: 6
    put(run<Same>(hide(3)));  // expect: 3
}
