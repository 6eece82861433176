// compile(spirv): -T ps_6_0
cbuffer Block { float a; float3 b; float c[2]; float d; float2x3 e; float f; };

float4 main() : SV_Target { return f; }
// check: OpMemberDecorate %type_Block 1 Offset 4
// check: OpMemberDecorate %type_Block 2 Offset 16
// check: OpMemberDecorate %type_Block 3 Offset 48
// check: OpMemberDecorate %type_Block 4 Offset 64
// check: OpMemberDecorate %type_Block 5 Offset 112
