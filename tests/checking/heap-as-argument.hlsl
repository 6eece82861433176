// compile: -T cs_6_6
template <typename Heap> uint first(uint index, Heap heap) { // error: a parameter cannot be a descriptor heap
    ByteAddressBuffer words = heap[index];
    return words.Load(0);
}

[numthreads(1, 1, 1)]
void main() {
    first(0, ResourceDescriptorHeap);
    abs(SamplerDescriptorHeap); // error: 'SamplerDescriptorHeap' is not a value until it is indexed
}
