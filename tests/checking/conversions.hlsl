// compile: -T ps_6_0
struct A { float x; };
struct B { float x; };
enum class Mode { Off, On };

float4 main(float4 v : COLOR) : SV_Target {
    A a = (A)1;
    float3 narrow = v;        // warning: implicit truncation from 'float4' to 'float3'
    float4 wide = narrow;     // error: cannot convert from 'float3' to 'float4'
    B b = a;                  // error: cannot implicitly convert from 'A' to 'B'
    int mode = Mode::On;      // error: cannot implicitly convert from 'Mode' to 'int'
    float2x2 square = narrow; // error: cannot convert from 'float3' to 'float2x2'
    float2 few = float2(1);   // error: too few elements to initialise 'float2': expected 2, have 1
    float many[2] = {v};      // error: too many elements to initialise 'float[2]': expected 2, have 4
    int bits = v.x & 1;       // error: invalid operands to '&'
    bool2 both = v.xy > 0 && v.zw > 0; // error: for vectors and matrices use 'and'
    if (v > 0) discard;                // error: a condition must be a scalar, not 'bool4'
    return v > 0 ? 1 : 0;              // error: for vectors and matrices use 'select'
}
