// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    bool yes = hide(1);
    put((uint)(select(yes, 0xFFFFFFFF, 0) >> 4));         // expect: 0x0FFFFFFF
    put((uint)((yes ? 0x80000000 : 0) > 0));      // expect: 1
    
    
    put(firstbithigh(0xFF000000));                // expect: 31
    put((float)select(yes, 0x80000000, 0));       // expect: 2147483648.0
    put((float)max(0x80000000, yes ? 1 : 2));     // expect: 2147483648.0
    // Arithmetic on a choice of literals is signed, as on both of DXC's targets.
    put((int)((yes ? 0xFF000000 : 1) >> 4)); // expect: -1048576
    // Beside an int, a literal is one too.
    put(max(hide(5), 0xFFFFFFFF));                // expect: 5
}
