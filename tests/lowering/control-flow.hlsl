// run: -T cs_6_0
#include "put.hlsli"

int classify(int x) {
    int total = 0;
    switch (x) {
    case 0:
        total += 1;
    case 1:
        int shared_by_cases;
        total += 10;
        break;
    default:
        return 100;
    case 2:
        shared_by_cases = 7;
        total = shared_by_cases;
    }
    return total;
}

int odd_sum(int limit) {
    int i = 0, sum = 0;
    do {
        if (++i % 2 == 0) continue;
        sum += i;
    } while (i < limit);
    return sum;
}

int first_square_above(int limit) {
    for (int i = 0;; ++i) {
        if (i * i > limit) return i;
    }
}

[numthreads(1, 1, 1)]
void main() {
    put(classify(hide(0))); // expect: 11
    put(classify(hide(1))); // expect: 10
    put(classify(hide(2))); // expect: 7
    put(classify(hide(9))); // expect: 100
    put(odd_sum(hide(6))); // expect: 9
    put(first_square_above(hide(20))); // expect: 5
}
