// compile(spirv): -T ps_6_0
Texture2D<min16float4> Colors;
RWBuffer<min16int> Counts;
Texture2D<float> Depths;

float4 main(uint index : INDEX) : SV_Target {
    Counts[index] = 1;
    return Colors[index.xx] * Depths[index.xx];
}
// check: OpDecorate %Colors RelaxedPrecision
// check: OpDecorate %Counts RelaxedPrecision
// absent: OpDecorate %Depths RelaxedPrecision
