// compile: -T lib_6_3
namespace a { static const int x = 1; static const int y = 1; }
namespace b { static const int x = 2; }
namespace c {
static const int y = 3;
namespace d {
using namespace a;
// The names of 'a' count as global ones here, so the nearer 'y' hides that of 'a'.
_Static_assert(y == 3 && x == 1, "nearest");
}
}

using namespace a;
using namespace b;
static int either = x; // error: 'x' is ambiguous

struct Base { static int size(int); static half size(float); };
struct Heir : Base { using Base::size; static double size(int); };
_Static_assert(sizeof(Heir::size(1)) == 8 && sizeof(Heir::size(1.0f)) == 4, "hidden");

template <typename T> int rank(T) { return 1; }
int early() { return rank(1); }
template <> int rank(int) { return 2; } // error: 'rank' is specialised for these arguments after they have been used
