// run(spirv): -T cs_6_0
using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, /* Function */ 7> >, int>;
[[vk::ext_instruction(/* OpAccessChain */ 65)]] Pointer member([[vk::ext_reference]] int2 whole, uint index);
[[vk::ext_instruction(/* OpStore */ 62)]] void store(Pointer to, vk::ext_result_id<int> value);
[[vk::ext_instruction(/* OpLoad */ 61)]] vk::ext_result_id<int> load([[vk::ext_reference]] int from);
[[vk::ext_instruction(/* OpImageTexelPointer */ 60)]]
vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, /* Image */ 11> >, uint>
texel([[vk::ext_reference]] RWBuffer<uint> image, uint position, uint sample);
template <typename P> [[vk::ext_instruction(/* OpAtomicIIncrement */ 232)]] uint increment(P at, uint scope, uint order);

[[vk::ext_storage_class(/* Private */ 6)]] static int Counter = 5;
[[vk::ext_decorate(/* Restrict */ 19)]] static int Unassigned;
RWBuffer<uint> Texels : register(u1); // format: r32u  // data: 3 7  // expect: 3 8
#include "put.hlsli"

int next() {
    [[vk::ext_storage_class(6)]] int step = 2;
    Counter += step++;
    return load(Counter);
}

uint bump(RWBuffer<uint> image) { return increment(texel(image, 1, 0), vk::DeviceScope, 0); }

[numthreads(1, 1, 1)]
void main() {
    put(next()); // expect: 7
    put(next()); // expect: 9
    put(Unassigned); // expect: 0
    put(bump(Texels)); // expect: 7

    int2 pair = int2(1, 2);
    Pointer second = member(pair, 1);
    put(pair.y); // expect: 2
    store(second, hide(4));
    put(pair.y); // expect: 4
    pair.y = 6;
    store(second, hide(8));
    put(pair); // expect: 1 8
}
