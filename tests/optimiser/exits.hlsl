// run: -T cs_6_0
#include "put.hlsli"

int classify(int x, inout int visits) {
    ++visits;
    if (x < 0) return 0;
    ++visits;
    if (x < 10) {
        if (x % 2) return 1;
        visits += 10;
    }
    ++visits;
    return 2;
}

bool step_on(inout int i) {
    if (i == 2) {
        i = 5;
        return true;
    }
    ++i;
    return false;
}

int fall(int x) {
    int sum = 0;
    float2 pair = 1;
    switch (x) {
    case 0: sum += 1; pair.x = 2;
    case 1: sum += 10; if (pair.x == 2) break;
    default: sum += 100; pair.y = 3;
    case 7: sum += 1000;
    }
    return sum + pair.x * pair.y;
}

[numthreads(1, 1, 1)]
void main() {
    int visits = 0;
    put(int4(classify(hide(-1), visits), classify(hide(3), visits), classify(hide(4), visits), 0)); // expect: 0 1 2 0
    put(visits); // expect: 16

    int digits = 0;
    for (int i = 1; i < hide(7); step_on(i)) digits = digits * 10 + i;
    put(digits); // expect: 1256

    put(int4(fall(hide(0)), fall(hide(1)), fall(hide(2)), fall(hide(7)))); // expect: 13 1113 1103 1001

    int a = 1, b = 2;
    do {
        int swapped = a;
        a = b;
        b = swapped;
    } while (++visits < hide(19));
    put(int2(a, b)); // expect: 2 1
}
