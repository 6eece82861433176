// A linker matches functions by their mangled names, so they are DXC's.
// compile(dxil): -T lib_6_6
struct Plain { float a; };
class Classy { int b; };
template <typename T, int N> struct Fixed { T items[N]; };
typedef int Pair[2];

export Pair pair() { return (Pair)1; }                                // check: ?pair@@YA$$BY01HXZ
export void ways(out Plain a, inout Plain b, Plain c) { a = b; }      // check: ?ways@@YAXUPlain@@0U1@@Z
export void classes(Classy a, Classy b) {}                            // check: ?classes@@YAXVClassy@@0@Z
export void arrays(int a[2], out int b[2], const int c[2]) { b = a; } // check: ?arrays@@YAXY01HY01$$CAHY01$$CBH@Z
export void instance(Fixed<float2, 2> a) {}                           // check: ?instance@@YAXU?$Fixed@V?$vector@M$01@@$01@@@Z

namespace Scene { enum Mode { Off }; }
export void scoped(Scene::Mode a) {} // check: ?scoped@@YAXW4Mode@Scene@@@Z
