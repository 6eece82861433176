// compile(dxil): -T lib_6_3
struct Inner { float value; };

namespace Space {
struct Outer { int value; };
export Outer same(Outer outer, Inner first, Inner second) { return outer; }
}

export float4 shapes(float4 a, float4 b, inout float3 c, out int d, float2x3 e) {
    d = 1;
    return a;
}

// check: ?same@Space@@YA?AUOuter@1@U21@UInner@@1@Z
// check: ?shapes@@YA?AV?$vector@M$03@@V1@0AIAV?$vector@M$02@@AIAHV?$matrix@M$01$02@@@Z
