// compile(spirv): -T vs_6_0 -pack-optimized
void main(out float3 a : A, out float2 b : B, out float c : C, out float2 d : D) {
    a = 1;
    b = 2;
    c = 3;
    d = 4;
}
// check: OpDecorate %out_var_A Location 0
// check: OpDecorate %out_var_B Location 1
// check: OpDecorate %out_var_C Location 0
// check: OpDecorate %out_var_C Component 3
// check: OpDecorate %out_var_D Location 1
// check: OpDecorate %out_var_D Component 2
