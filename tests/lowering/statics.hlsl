// run: -T cs_6_0
#include "put.hlsli"

static int Calls, Unset;
int counted() { return ++Calls; }

static int First = hide(3);
static const int Second = First + 1;
static const int NeverNamed = counted();
static const int Table[3] = {2, 4, 8};

int next(int start) {
    static int value = start;
    return value++;
}

[numthreads(1, 1, 1)]
void main() {
    put(Second); // expect: 4
    put(Calls); // expect: 1
    put(Unset); // expect: 0
    put(Table[hide(2)]); // expect: 8
    put(next(10)); // expect: 10
    put(next(20)); // expect: 11
}
