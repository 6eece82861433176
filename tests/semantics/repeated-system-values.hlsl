// run: -T cs_6_0
#include "put.hlsli"

[numthreads(2, 1, 1)]
void main(uint3 first : SV_DispatchThreadID, uint3 second : SV_DispatchThreadID) {
    seek(first.x);
    put(10 * second.x + first.x); // expect: 0 11
}
