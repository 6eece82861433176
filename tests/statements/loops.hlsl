// run: -T cs_6_0
#include "put.hlsli"

int2 factors(int product) {
    for (int x = 2; x < 10; ++x) {
        [loop] for (int y = x; y < 10; ++y) {
            if (x * y > product) break;
            if (x * y == product) return int2(x, y);
        }
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    int n = hide(10), sum = 0;
    for (int i = 0; i < n; ++i) {
        if (i % 3 == 0) continue;
        if (i == 8) break;
        sum += i;
    }
    put(sum); // expect: 19

    int steps = 0;
    for (int x = hide(27); x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
    put(steps); // expect: 111

    // `continue` goes to the condition.
    int k = 0;
    do {
        if (++k < 3) continue;
        k += 10;
    } while (k < hide(2));
    put(k); // expect: 2

    // The variables change together.
    int a = 0, b = 1;
    while (n-- > 0) {
        int next = a + b;
        a = b;
        b = next;
    }
    put(int3(a, b, n)); // expect: 55 89 -1

    int mask = 0;
    [unroll] for (int bit = 0; bit < 8; ++bit) {
        if (bit == hide(2)) continue;
        if (bit == hide(5)) break;
        mask |= 1 << bit;
    }
    put(mask); // expect: 27

    put(factors(hide(35))); // expect: 5 7
    put(factors(hide(97))); // expect: -1 -1
}
