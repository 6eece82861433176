// A function's lines may lie in several files. In DXIL the others get a plain block, which is what RenderDoc knows.
// compile(spirv): -T ps_6_0 -fspv-debug=vulkan-with-source
// compile(dxil): -T ps_6_0 -Zi -Qembed_debug
float main(float x : X) : SV_Target {
    float y = x * x;
#line 700 "graph.material"
    return sin(y);
}

// check(spirv): OpString "graph.material"
// check(spirv): DebugLine ... %uint_700
// check(dxil): Sin(value)
// check(dxil): !DILexicalBlock( ... line: 700
// check(dxil): !DIFile(filename: "graph.material"
