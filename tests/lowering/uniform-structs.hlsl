// compile: -T ps_6_0
struct Material {
    float4 tint;
    Texture2D albedo;
    Texture2D normals;
};

// Registers go element by element.
Material Materials[2] : register(t4);

float4 main() : SV_Target { return Materials[1].albedo[uint2(0, 0)] * Materials[1].tint; }

// check(dxil): Materials.1.albedo ... t6
// check(spirv): Binding 6
