// compile(spirv): -T ps_6_0
void main(
    [[vk::location(0), vk::index(0)]] out float4 color : SV_Target0,
    [[vk::location(1), vk::index(1)]] out float4 factor : SV_Target1 // error: a vk::index must be 0 or 1, on a pixel shader's output
) {
    color = factor = 1;
}
