// run: -T cs_6_0
#include "put.hlsli"

int classify(int x) {
    int result = 0;
    switch (x) {
    case -1: return 7;
    case 0: result += 1;
    case 1: result += 10; break;
    case 2:
    case 3: result += 100;
    default: result += 1000; break;
    case 5: result = 99;
    }
    return result;
}

[numthreads(1, 1, 1)]
void main() {
    for (int i = -1; i < hide(6); ++i) put(classify(i)); // expect: 7 11 10 1100 1100 1000 99

    // `break` leaves the switch, and `continue` the loop's body.
    int trace = 0;
    for (int j = 0; j < hide(4); ++j) {
        switch (j) {
        case 0: continue;
        case 1:
            switch (trace) {
            case 0: trace = 5; break;
            default: trace = 6; break;
            }
            break;
        case 2:
            if (trace > 0) break;
            trace = -100;
        }
        trace = trace * 10 + j;
    }
    put(trace); // expect: 5123
}
