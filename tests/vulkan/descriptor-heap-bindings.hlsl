// compile(spirv): -T cs_6_6 -fspv-use-descriptor-heap
// Only the counters of a heap's buffers still take a binding.
Texture2D<uint> Bound;

[numthreads(1, 1, 1)]
void main() {
    AppendStructuredBuffer<uint> queue = ResourceDescriptorHeap[3];
    queue.Append(Bound[uint2(0, 0)]);
}
// check: OpCapability DescriptorHeapEXT
// check: OpDecorate %Bound Binding 0
// check: OpDecorate %counter_var_ResourceDescriptorHeap Binding 1
// check: OpBufferPointerEXT
// absent: Binding 2
