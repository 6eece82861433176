// run: -T cs_6_0
#include "put.hlsli"

struct Base { int x; };
struct Derived : Base { int y; };

int scalar(int) { return 1; }
int scalar(float) { return 2; }
int scalar(double) { return 3; }
int width(float2) { return 2; }
int width(float4) { return 4; }
int kin(Base) { return 1; }
int kin(Derived) { return 2; }
int base(Base b) { return b.x; }
int fallback(int a, int b = 10) { return a + b; }

// An intrinsic that fits wins over a function of the same name, but a method hides it.
float saturate(float x) { return 7; }
float saturate(Base b) { return 8; }
struct Own {
    float abs(float x) { return 9; }
    float call() { return abs(-1.0f); }
};

namespace shapes {
    struct Square { int side; };
    int area(Square s) { return s.side * s.side; }
}

[numthreads(1, 1, 1)]
void main() {
    Derived d = {5, 6};
    put(scalar(1u));                   // expect: 1
    put(scalar(1.0f));                 // expect: 2
    put(scalar(1.0L));                 // expect: 3
    put(width(int2(1, 2)));            // expect: 2
    put(width(int4(1, 2, 3, 4)));      // expect: 4
    put(int3(kin(d), kin((Base)d), base(d))); // expect: 2 1 5
    put(int2(fallback(1), fallback(1, 2)));   // expect: 11 3
    put(saturate(hide(3.0f)));         // expect: 1.0
    put(saturate((Base)0));            // expect: 8.0
    put(max(float1(hide(1.0f)), int3(5, 6, 7))); // expect: 5.0
    put(max(hide(true), false) / 2);             // expect: 0.5
    Own own;
    put(own.call()); // expect: 9.0
    shapes::Square square = {3};
    put(area(square)); // expect: 9
}
