// compile: -T ps_6_0
struct Input {
    float field : FIRST : LAST; // warning: only one semantic counts
};

// check(dxil): LAST 0
// check(dxil): OWN 0
// check(dxil): SV_Target 1
// check(spirv): OpDecorate %in_var_FIRST Location 0
// check(spirv): OpDecorate %out_var_SV_Target1 Location 1
float4 main(
    Input input,
    float parameter : OWN : OTHER // warning: only one semantic counts
) : SV_Target1 : SV_Target2 { // warning: only one semantic counts
    return input.field + parameter;
}
