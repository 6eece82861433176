// A library's symbols and types are those of DXC's libraries, so that its linker can mix the two.
// compile(dxil): -T lib_6_3
// compile(dxil): -T lib_6_6

// check: %"class.Texture2D<float>" = type { float, %"class.Texture2D<float>::mips_type" }
// check: @Frame_legacy = external constant %hostlayout.Frame
// check: @Plain = external constant
// check: @"\01?Maps@scene@@3PAV?$Texture2D@M@@A" = external constant [2 x
// check: @"\01?Samples@@3V?$Texture2DMS@M$0A@@@B" = external constant
cbuffer Frame { float2x2 turn; };
cbuffer Plain { float gain; };
namespace scene { Texture2D<float> Maps[2]; }
const Texture2DMS<float> Samples;

// A value has its rows one after another.
// check: define float @"\01?by_value@@ ... (%class.matrix.float.2.3)
// check: extractelement <6 x float> ... , i32 3
export float by_value(float2x3 m) { return m._21; }

// Memory has the declared order.
// check: define void @"\01?by_rows@@ ... (%class.matrix.float.2.3*)
// check: getelementptr inbounds ... [2 x <3 x float>]
export void by_rows(inout row_major float2x3 m) { m._13 = 1; }

// check: define void @"\01?by_columns@@ ... (%class.matrix.float.2.3*)
// check: getelementptr inbounds ... [3 x <2 x float>]
export void by_columns(inout float2x3 m) { m._13 = 1; }

// check: define i1 @"\01?flag@@ ... (%class.matrix.bool.2.2)
// check: extractelement <4 x i1> ... , i32 1
export bool flag(bool2x2 m) { return m._12; }

struct Light { float3 color; };
// check: define float @"\01?brightness@@ ... (%struct.Light*)
export float brightness(Light light) {
    return light.color.x * turn._12 * gain * scene::Maps[1][int2(0, 0)] * Samples.Load(0, 0);
}
