// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    // Literals compute in 64 bits until something gives them a type.
    put(int((1 << 40) >> 38));         // expect: 4
    put(float(1 / 2 * 4.0));           // expect: 0.0
    put(float(16777217.0 - 16777216)); // expect: 1.0
    put(uint(sizeof(1L)));             // expect: 4
    put(uint(sizeof(1LL)));            // expect: 8
    put(hide(0xffffffffu) > 1);        // expect: 1
    put(hide(-1) < 1);                 // expect: 1
    put(hide(-1) < 1u);                // expect: 0

    // A choice between literals is still an integer when it is divided.
    float half3 = (hide(true) ? 3 : 5) / 2;
    put(half3); // expect: 1.0
    uint negative = (hide(true) ? -4 : 2) / 2;
    put(negative); // expect: -2

    int i = hide(3);
    i *= 0.5;
    put(i); // expect: 1
}
