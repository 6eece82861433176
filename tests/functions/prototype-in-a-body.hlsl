// run: -T cs_6_0
#include "put.hlsli"

int scale(int x) { return 2 * x; }

struct Gauge {
    int read() {
        int offset(int x);
        return offset(5);
    }
};

[numthreads(1, 1, 1)]
void main() {
    int scale(int x, int factor);
    put(scale(hide(3), 7)); // expect: 21
    put(scale(hide(3)));    // expect: 6
    Gauge gauge;
    put(gauge.read());      // expect: 105
}

int scale(int x, int factor) { return factor * x; }
int offset(int x) { return x + 100; }
