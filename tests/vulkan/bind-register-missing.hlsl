// compile(spirv): -T ps_6_0 -fvk-bind-register t1 0 7 3
Texture2D Image : register(t2); // error: no -fvk-bind-register names this resource's register

float4 main() : SV_Target { return Image[uint2(0, 0)]; }
