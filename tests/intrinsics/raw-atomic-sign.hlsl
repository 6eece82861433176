// run: -T cs_6_0
RWByteAddressBuffer Words : register(u1); // data: -1 -1 // expect: 5 -1
#include "put.hlsli"

// The value's type says whether the comparison is signed, and the result's type does not.
[numthreads(1, 1, 1)]
void main() {
    int asSigned;
    uint asUnsigned;
    Words.InterlockedMin(0, hide(5u), asSigned);
    Words.InterlockedMin(4, hide(5), asUnsigned);
    put(int2(asSigned, asUnsigned)); // expect: -1 -1
}
