// compile(spirv): -T ps_6_0
struct Block { float x; };
[[vk::push_constant]] Block first;
[[vk::push_constant]] Block second;           // error: only one block of push constants
[[vk::binding(1)]] float loose;               // error: applies only to resources and buffer blocks
[[vk::constant_id(0)]] const int noDefault;   // error: has a default value
[[vk::shader_record_ext, vk::binding(2)]] ConstantBuffer<Block> both; // error: cannot be used together
[[vk::unheard_of]] Texture2D odd;             // error: the attribute 'vk::unheard_of' is not supported

float4 main() : SV_Target { return 0; }
