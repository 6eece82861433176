// compile(spirv): -T cs_6_0
// compile(spirv): -T cs_6_0 -Od -fspv-target-env=vulkan1.3
// A pointer is a real one in memory, even where types lead back to each other, and needs no 64-bit integers.
struct Owner;
struct Link { vk::BufferPointer<Owner> owner; float weight; };
struct Owner { Link first; vk::BufferPointer<Owner> next; vk::BufferPointer<float2x2> turn; bool is_last; };
struct Start { vk::BufferPointer<Owner> head; vk::BufferPointer<float> sum; vk::BufferPointer<uint> count; };
[[vk::push_constant]] Start start;
RWByteAddressBuffer Raw;
groupshared Link Shared;

[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Link last = (Link)0;
    Link recent[2] = {last, {vk::BufferPointer<Owner>(0), 1}};
    vk::BufferPointer<Owner> at = thread == 0 ? start.head : start.head.Get().next;
    for (; !at.Get().is_last; at = at.Get().next) {
        last = at.Get().first;
        recent[thread] = last;
        start.sum.Get() += last.weight + at.Get().turn.Get()[1][0];
    }
    Shared = recent[1];
    GroupMemoryBarrierWithGroupSync();
    at.Get().first = Shared;
    Raw.Store(16, Raw.Load<Link>(0).owner.Get().first);
    InterlockedAdd(vk::reinterpret_pointer_cast<uint>(start.sum).Get(), start.count.Get());
}
// absent: Int64
// check: OpTypeForwardPointer
// check: %type_PushConstant_Start = OpTypeStruct ... %_ptr_PhysicalStorageBuffer_float %_ptr_PhysicalStorageBuffer_uint
