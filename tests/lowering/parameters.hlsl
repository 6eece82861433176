// run: -T cs_6_0
#include "put.hlsli"

static int Global = 5;

struct Counter {
    int count;
    void add(int amount) { count += amount; }
};

void bump_both(inout int x, inout int y) { x += 1; y += 10; }
void swap(inout int x, inout int y) { int t = x; x = y; y = t; }
void reverse(inout int2 pair) { pair = pair.yx; }
void increment(inout int x) { ++x; }
int changed_copy(int x) { return ++x; }

// The global keeps its value until the copy is written back.
int peek(inout int x) { ++x; return Global; }

[numthreads(1, 1, 1)]
void main() {
    int a = hide(1), b = hide(2);
    bump_both(a, a);
    put(a); // expect: 11
    swap(a, b);
    put(int2(a, b)); // expect: 2 11
    put(peek(Global)); // expect: 5
    put(Global); // expect: 6
    float converted = hide(2.75f);
    increment(converted);
    put(converted); // expect: 3.0
    int4 v = hide(int4(1, 2, 3, 4));
    swap(v.x, v[hide(3)]);
    reverse(v.zy);
    put(v); // expect: 4 3 2 1
    put(changed_copy(a)); // expect: 3
    put(a); // expect: 2
    Counter counters[2] = {{1}, {5}};
    counters[hide(1)].add(2);
    put(counters[1].count); // expect: 7
}
