// compile(spirv): -T ps_6_0
[[vk::binding(3)]] [[vk::binding(4, 2)]] Buffer<float> Table;

// check(spirv): OpDecorate %Table DescriptorSet 2
// check(spirv): OpDecorate %Table Binding 4
// check(spirv): OpDecorate %in_var_INDEX Location 7
float4 main([[vk::location(1), vk::location(7)]] uint index : INDEX) : SV_Target {
    return Table[index];
}
