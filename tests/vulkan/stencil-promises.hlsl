// compile(spirv): -T ps_6_0
[[vk::early_and_late_tests, vk::stencil_ref_unchanged_back, vk::stencil_ref_greater_equal_front]]
[[vk::stencil_ref_less_equal_front]] // error: cannot be used together
uint main() : SV_StencilRef {
    return 1;
}
