// compile(spirv): -T vs_6_0 -pack-optimized
void main(out float2x2 first : A, out float beside : B) {
    first = 1;
    beside = 2;
}
// check: OpDecorate %out_var_B Component 2
// absent: OpVariable %_ptr_Output_mat
