// compile(spirv): -T vs_6_0
struct Out {
    float4 position : SV_Position;
    float2x4 pair : PAIR;
    float2 far : SV_ClipDistance1;
    bool flag : FLAG;
    float near : SV_ClipDistance0;
    double3 wide : WIDE;
    float last : LAST3;
};

Out main() { return (Out)1; }
// check: OpDecorate %out_var_PAIR Location 0
// check: OpDecorate %out_var_FLAG Location 2
// check: OpDecorate %out_var_WIDE Location 3
// check: OpDecorate %out_var_LAST3 Location 5
// check: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3 Output
// check: %out_var_FLAG = OpVariable %_ptr_Output_uint Output
