// compile(spirv): -T ps_6_0
[[vk::push_constant]] cbuffer Draw { // error: vk::push_constant
    float4 tint;
}

float4 main() : SV_Target {
    return tint;
}
