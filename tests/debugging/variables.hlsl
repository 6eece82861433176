// Types, globals, parameters, blocks and inlined calls are described, and a header's lines have their file.
// compile(spirv): -T ps_6_0 -Od -fspv-debug=vulkan
// compile(dxil): -T ps_6_0 -Od -Zi -Qembed_debug
#include "lighting.hlsli"

cbuffer Scene { Light sun; };
Texture2D<float> Unread;
static float total;

float main(float distance : DISTANCE) : SV_Target {
    float unread = Unread[uint2(0, 0)];
    if (distance > 1) {
        float3 nested = sun.direction;
        shade(sun, nested.x, total);
    }
    return total;
}

// Keeping `unread` would give the shader a resource that it lacks without debug information.
// absent(spirv): OpImageFetch
// absent(dxil): !"Unread"

// check(spirv): OpString ... lighting.hlsli"
// check(spirv): DebugLocalVariable
// check(spirv): DebugLexicalBlock
// check(spirv): DebugTypeComposite
// check(spirv): DebugInlinedAt
// check(spirv): DebugGlobalVariable
// check(spirv): DebugDeclare

// check(dxil): @llvm.dbg.value( ... var:"squared" ... func:"falloff"
// check(dxil): !DISubprogram(name: "main" ... line: 10
// check(dxil): !DILocalVariable(tag: DW_TAG_arg_variable, name: "distance", arg: 1
// check(dxil): !DILocalVariable(tag: DW_TAG_auto_variable, name: "unread"
// check(dxil): !DILocalVariable(tag: DW_TAG_auto_variable, name: "nested"
// check(dxil): !DILexicalBlock( ... line: 12
// DXC's passes for PIX fail on a class without a file.
// check(dxil): !DICompositeType(tag: DW_TAG_class_type, name: "vector<float, 3>", file:
// check(dxil): !DILocalVariable(tag: DW_TAG_auto_variable, name: "global.total"
// check(dxil): !DISubprogram(name: "falloff"
// check(dxil): !DIGlobalVariable(name: "sun"
