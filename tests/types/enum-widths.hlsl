// run: -T cs_6_0
#include "put.hlsli"

enum Wide { Low = 1, High = 0x100000000ull, Higher };
enum Kind { Point, Spot, Area, Sun };
enum Slope { Down = -1, Up = 1 };
enum Mask { None, All = 0xffffffff };
enum class Mode { A, B, C, D };
struct Packed { Kind kind : 2; Slope slope : 2; Mode mode : 2; };

[numthreads(1, 1, 1)]
void main() {
    put(sizeof(Wide));     // expect: 8
    put((uint64_t)Higher); // expect: 1 1
    // An enumerator above INT_MAX makes the enum unsigned, except beside a signed integer.
    Mask mask = (Mask)hide(-1);
    put(float2((float)All, (float)mask)); // expect: 4294967296.0 4294967296.0
    put(int2(mask > None, mask > 0));     // expect: 1 0
    Kind kind = (Kind)hide(1);
    kind |= Area;
    put((int)kind); // expect: 3
    // Only a plain enum without negative values is unsigned in a bit-field.
    Packed packed = { (Kind)hide(3), (Slope)hide(-1), (Mode)hide(3) };
    put(int3((int)packed.kind, (int)packed.slope, (int)packed.mode)); // expect: 3 -1 -1
}
