// run: -T cs_6_0
#include "put.hlsli"

static const int size = 1;
int pick(int x) { return 10; }

namespace shapes {
template <typename T> T sized(T x) { return x * size; }
static const int size = 2;
}

// Scalars bring no namespace into a call, so only what is declared above counts.
template <typename T> int pickFor(T x) { return pick(x); }
int pick(float x) { return 20; }

// A struct brings its own, where functions count as far as the instance is used.
template <typename T> int areaOf(T shape) { return area(shape); }
namespace shapes {
struct Square { int side; };
int area(Square square) { return square.side * square.side; }
template <typename T> struct Box { T held; };
}
struct Dot { int x; };
int area(shapes::Box<Dot> box) { return 7; }

// A call that does not depend on the arguments is settled where it is written.
struct Base { int x; };
struct Derived : Base {};
int rank(Base b) { return 1; }
template <typename T> int rankOf(T unused, Derived d) { return rank(d); }
int rank(Derived d) { return 2; }

// The members of a base that depends on the arguments do not hide a global.
static const int level = 3;
template <typename T> struct Holder { static const int level = 4; };
template <typename T> struct Heir : Holder<T> {
    static int plain() { return level; }
    static int qualified() { return Holder<T>::level; }
};

// A body sees what is declared before it, whenever it is checked.
int half_of(int x) { return x / 2; }
float early() { return half_of(3.0f); }
float half_of(float x) { return x / 2; }

namespace lib {
typedef float real;
template <typename T> struct Traits;
}
template <> struct lib::Traits<int> { using type = real; };
template <typename T> struct lib::Traits<vector<T, 2> > { using type = vector<real, 2>; };

namespace a { int both(int x) { return 1; } }
namespace b { int both(float x) { return 2; } }
using namespace a;
using namespace b;

[numthreads(1, 1, 1)]
void main() {
    shapes::Square square = { 3 };
    put(shapes::sized(hide(5)));                    // expect: 5
    put(pickFor(1.0f));                             // expect: 10
    put(areaOf(square));                            // expect: 9
    put(areaOf((shapes::Box<Dot>)0));               // expect: 7
    put(rankOf(0, (Derived)0));                     // expect: 1
    put(Heir<int>::plain());                        // expect: 3
    put(Heir<int>::qualified());                    // expect: 4
    put(early());                                   // expect: 1.0
    put((lib::Traits<int>::type)1.5);               // expect: 1.5
    put((lib::Traits<int2>::type)2.5);              // expect: 2.5 2.5
    put(both(hide(1)) * 10 + both(hide(1.0f)));     // expect: 12
}
