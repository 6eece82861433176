// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.2
struct Slot { [[vk::ext_decorate(/* Volatile */ 21)]] uint ready; [[vk::ext_decorate_string(5635, "payload")]] uint value; };
RWStructuredBuffer<Slot> Slots;
[[vk::ext_decorate(/* Restrict */ 19)]] cbuffer Block { [[vk::ext_decorate(/* RelaxedPrecision */ 0)]] float scale; };
struct Push { uint index; };
[[vk::push_constant, vk::ext_decorate_string(5635, "pushed")]] Push push;
[[vk::ext_decorate_string(5635, "shared")]] groupshared float Shared;
[[vk::ext_instruction(/* OpFMul */ 133), vk::ext_decorate(/* NoContraction */ 42)]] float exact_product(float x, float y);

[noinline] void twice([[vk::ext_decorate(/* Aliased */ 20)]] inout float number) { number *= 2; }

[numthreads(1, 1, 1)]
void main() {
    [[vk::ext_decorate_string(5635, "local")]] float local = exact_product(scale, Shared);
    twice(local);
    Slots[push.index].value = Slots[1].ready + Slots[1].ready + local;
}
// check: OpDecorate %Block Restrict
// check: OpDecorateString %push UserSemantic "pushed"
// check: UserSemantic "local"
// check: OpMemberDecorate %type_Block 0 RelaxedPrecision
// check: OpDecorateString %Shared UserSemantic "shared"
// check: NoContraction
// check: OpMemberDecorate %Slot 0 Volatile
// check: OpMemberDecorateString %Slot 1 UserSemantic "payload"
// check: Aliased
// Both reads of the volatile member stay.
// check: OpFunctionCall
// check: OpLoad %uint
// check: OpLoad %uint
// check: OpIAdd
