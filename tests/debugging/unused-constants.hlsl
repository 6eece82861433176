// A constant that nothing uses has its value, and makes the shader need nothing more.
// compile: -T ps_6_0 -Od
// flags(spirv): -fspv-debug=vulkan
// flags(dxil): -Zi -Qembed_debug
Texture2D<float> Unread;
static const float ROOT = sqrt(6.25);
static const float2 CORNER = { 7, ROOT * 3 };
static const double WIDE = 3;
static const float LOADED = Unread[uint2(0, 0)];

float main() : SV_Target { return 1; }

// absent(spirv): Float64
// absent(spirv): OpImageFetch
// absent(dxil): !"Unread"

// check(spirv): OpConstant ... 7.5
// check(dxil): select i1 true, float 7.5
// check(dxil): var:"global.CORNER" !DIExpression(DW_OP_bit_piece, 32, 32)
// check(dxil): !DIGlobalVariable(name: "ROOT" ... variable: float 2.5
