// Optimised code keeps the constants that a function names, and the members of a struct that it loads.
// compile(dxil): -T ps_6_0 -Zi -Qembed_debug
struct Material { float3 color; float roughness; };
StructuredBuffer<Material> Materials;
static const float2 SCALE = { 2, 4 };

float2 main(uint index : INDEX) : SV_Target {
    Material material = Materials[index];
    return material.roughness * SCALE;
}

// check: @llvm.dbg.value(metadata float 4.0 ... var:"global.SCALE" !DIExpression(DW_OP_bit_piece, 32, 32)
// check: @llvm.dbg.value(metadata float % ... var:"material" !DIExpression(DW_OP_bit_piece, 96, 32)
