// run: -T cs_6_0
#include "put.hlsli"

static int calls = 0;
bool count(bool result) {
    ++calls;
    return result;
}

[numthreads(1, 1, 1)]
void main() {
    int x = hide(5);
    put(x++); put(++x); put(x--); put(--x); // expect: 5 7 7 5
    put(x += 3); put(x <<= 2); put(x %= 5); // expect: 8 32 2
    put((x = 9, x + 1));                    // expect: 10
    x *= 1.5f;
    put(x); // expect: 13

    // An operand that cannot change the result is not evaluated.
    put(hide(false) && count(true)); put(calls);              // expect: 0 0
    put(hide(true) || count(true)); put(calls);               // expect: 1 0
    put(hide(true) && count(false)); put(calls);              // expect: 0 1
    put(hide(true) ? count(true) : count(false)); put(calls); // expect: 1 2

    // The left side of a compound assignment is evaluated once.
    int a[3] = {10, 20, 30};
    int i = hide(0);
    a[i++] += 1;
    a[++i]--;
    put(int4(a[0], a[1], a[2], i)); // expect: 11 20 29 2

    int y, z;
    y = z = hide(4);
    put(y + z); // expect: 8
}
