// Reflection goes by the names of types and members, so they are DXC's. Without its prefix, the first struct would be
// taken for a ConstantBuffer object. A structured buffer's element is a member `h`.
// compile(dxil): -T vs_6_0 -Zi -Qembed_debug
// check: uint mode;
// check: float1 lone;
// check: struct struct.anon
// check: struct class.Scene::List<vector<float, 2>, 2>
// check: float Scene::exposure;
struct ConstantBufferData { float4x4 transform; }; // check: %hostlayout.struct.ConstantBufferData = type
ConstantBuffer<ConstantBufferData> Frame;

// An empty base takes no place.
struct Tag {};
namespace Scene {
// check: 2>" = type { [2 x <2 x float>] }
template <typename T, int N> class List : Tag { T items[N]; };
}

enum Mode { Off, On };
namespace Outer { cbuffer Settings {
    Mode mode;
    float1 lone;
    float weight;
    struct { float inner; } unnamed;
    row_major float1x3 flat; // check: %hostlayout.Settings = type { i32, float, float, %struct.anon, <3 x float>,
    ::Scene::List<float2, 2> list;
    namespace Scene { float exposure; }
}; }
using namespace Outer;

StructuredBuffer<uint2> Pairs; // check: %"class.StructuredBuffer<vector<unsigned int, 2> >" = type
// check: !dx.counters
// check: !{i32 6, !"h", i32 3, i32 0, i32 7, i32 5, i32 13, i32 2}
// check: !"sig_st", i32 4, !"tex_load", i32 1

float4 main() : SV_Position { return Frame.transform[0] * weight + Pairs[0].x; }
