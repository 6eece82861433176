// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
globallycoherent RWStructuredBuffer<uint> Shared;
globallycoherent RWTexture2D<uint> Image;

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Shared[index] = Image[index.xx];
    AllMemoryBarrierWithGroupSync();
    InterlockedAdd(Shared[0], 1);
}
// check: OpMemoryModel Logical Vulkan
// check: OpImageRead ... MakeTexelVisible
// check: OpStore ... MakePointerAvailable
// absent: Coherent
