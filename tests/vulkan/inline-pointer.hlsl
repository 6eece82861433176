// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.2
struct Pair { float first; float2 second; };
using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 5349> >, Pair>;
[[vk::ext_capability(5347), vk::ext_instruction(120)]] Pointer to_pointer(uint64_t address);
[[vk::ext_instruction(61)]] Pair load(Pointer from, [[vk::ext_literal]] uint aligned, [[vk::ext_literal]] uint bytes);
[[vk::ext_instruction(62)]] void store(Pointer to, Pair value, [[vk::ext_literal]] uint aligned, [[vk::ext_literal]] uint bytes);
uint64_t address;

[numthreads(1, 1, 1)]
void main() { store(to_pointer(address + 16), load(to_pointer(address), 2, 4), 2, 4); }
// check: OpMemberDecorate %Pair 1 Offset 4
// check: OpLoad %Pair ... Aligned 4
// check: OpStore ... Aligned 4
