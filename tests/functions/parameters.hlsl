// run: -T cs_6_0
#include "put.hlsli"

static int global;

void by_value(int x) { x = 9; }
void twice(inout int x) { x *= 2; }
int scaled(int x, int factor = 2) { return x * factor; }

int write_then_read(inout int x) {
    x = 50;
    return global;
}

int reverse(inout int list[3]) {
    int first = list[0];
    list[0] = list[2];
    list[2] = first;
    return list[0] + list[2];
}

void set_both(out int element, out int index) {
    index = 2;
    element = 40;
}

int next() {
    static int latest = hide(100);
    return ++latest;
}

[numthreads(1, 1, 1)]
void main() {
    int x = hide(1);
    by_value(x);
    put(x); // expect: 1

    // An argument is converted on the way in, and on the way out.
    float f = hide(2.75f);
    twice(f);
    put(f); // expect: 4.0

    // The function works on a copy, so it does not see its own write through the global.
    global = hide(3);
    put(write_then_read(global)); put(global); // expect: 3 50

    int list[3] = {1, 2, 3};
    put(reverse(list));                   // expect: 4
    put(int3(list[0], list[1], list[2])); // expect: 3 2 1

    // The place is chosen before the call.
    int i = hide(0);
    set_both(list[i], i);
    put(int3(list[0], list[2], i)); // expect: 40 1 2

    put(scaled(hide(3))); put(scaled(hide(3), 5)); // expect: 6 15
    put(next()); put(next());                      // expect: 101 102
}
