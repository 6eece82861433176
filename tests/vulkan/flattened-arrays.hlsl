// compile(spirv): -T ps_6_0 -fspv-flatten-resource-arrays
Texture2D Grid[2][2];
Texture2D After;

float4 main(uint column : COLUMN) : SV_Target { return Grid[1][column][uint2(0, 0)] + After[uint2(0, 0)]; }
// check: OpDecorate %After Binding 4
// check: OpDecorate %Grid_2_ Binding 2
// check: OpDecorate %Grid_3_ Binding 3
// check: OpSwitch
