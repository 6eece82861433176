// run: -T cs_6_0
#include "put.hlsli"

typedef int a;
namespace inner { static const int a = 10; }
template <int N> int scaled(int x) { return N * x; }
typedef struct Later Alias;
struct Later { int sample; };

int hidden(int a, int scaled) { return (a)-1 + (scaled < 2 > (0)); }

[numthreads(1, 1, 1)]
void main() {
    put((a)-hide(3)); // expect: -3
    put((inner::a)-hide(3)); // expect: 7
    put(scaled<2>(hide(4))); // expect: 8
    put(hidden(hide(5), 1)); // expect: 5
    int (wrapped) = hide(6);
    Alias payload = { wrapped };
    put(payload.sample); // expect: 6
    put(int(1.xx.y + 0x1e+1)); // expect: 32
}
