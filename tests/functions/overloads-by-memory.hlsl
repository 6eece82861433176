// run: -T cs_6_0 -HV 202x
#include "put.hlsli"
struct Pair { int a; float b; };
struct Twin { int c; float d; };

int which(groupshared int value) { return 1; }
int which(inout int value) { return 2; }
void bump(inout Pair pair) { pair.b += 1; }

[numthreads(1, 1, 1)]
void main() {
    int local = 0;
    put(which(local)); // expect: 2

    // A cast between structs of one layout is still a place.
    Twin twin = { 1, hide(2.0f) };
    bump((Pair)twin);
    put(twin.d); // expect: 3.0
}
