// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put("hue"[hide(1)] == 'u'); // expect: 1
    put("hue"[2] == 'u');       // expect: 0
    put("hue"[3] == '\0');      // expect: 1
}
