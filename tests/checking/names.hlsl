// compile: -T ps_6_0
struct Light {
    float3 color;
    static float unit() { return color.x; } // error: 'color' is not static, so it needs an object
    static const float gain; // error: 'gain' is used but never defined
};
namespace scene {
    static const int count = 2;
}
float twice(float x) { return 2 * x; }
float twice(float y) { return y + y; } // error: redefinition of 'twice'
int twice(float z);                    // error: differ only in their return type

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Light light = (Light)0;
    Lihgt other;          // error: unknown type name 'Lihgt'
    float uv;             // error: redefinition of 'uv'
    float a = light.colr; // error: no member named 'colr' in 'Light'
    int b = scene::total; // error: no member named 'total' in 'scene'
    a *= Light::gain;
    float c = this.color; // error: 'this' can be used only in a method
    {
        int inner = 1;
    }
    return inner; // error: use of undeclared identifier 'inner'
}
