// compile(spirv): -T ps_6_0
struct Pushed {
    float4 first;
    [[vk::offset(8)]] float second; // error: 'second' overlaps 'first'
};
[[vk::push_constant]] Pushed pushed;

float4 main() : SV_Target { return pushed.second; }
