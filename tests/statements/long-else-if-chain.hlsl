// run: -T cs_6_0
// A chain that is too long to nest runs only the first arm that holds, and `break` and `continue` still mean the loop.
#include "put.hlsli"

#define ONE(n) if (x <= (n)) r = (n); else
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
#define SIXTY_FOUR(n) SIXTEEN(n) SIXTEEN(n + 16) SIXTEEN(n + 32) SIXTEEN(n + 48)

[numthreads(1, 1, 1)]
void main() {
    int sum = 0;
    for (int x = hide(7); ; x += 30) {
        int r;
        SIXTY_FOUR(0) FOUR(64)
        if (x == 97) continue;
        else if (x == 157) break;
        else r = -1;
        sum += r;
    }
    put(sum); // expect: 110
}
