// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.1 -fspv-use-vulkan-memory-model -fspv-extension=SPV_KHR_multiview
// check(spirv): OpExtension "SPV_KHR_vulkan_memory_model"
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1;
}
