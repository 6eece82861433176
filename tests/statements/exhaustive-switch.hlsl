// run: -T cs_6_0
#include "put.hlsli"

enum class Side { Left = -1, Right = 1, Port = -1 };
enum Axis : uint { X, Y };

int steps(Side side) {
    switch (side) {
    case Side::Left: return 3;
    case Side::Right: return 4;
    }
}

int stride(Axis axis) {
    switch (axis) {
    case X: return 1;
    case Y: return 16;
    }
}

[numthreads(1, 1, 1)]
void main() {
    put(steps((Side)hide(-1)));  // expect: 3
    put(stride((Axis)hide(1u))); // expect: 16
}
