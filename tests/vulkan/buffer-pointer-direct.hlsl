// compile(spirv): -T cs_6_0
// A pointer that is loaded and followed is never converted, and one from an integer is converted once.
struct Cell { uint value; };
struct Start { vk::BufferPointer<Cell, 16> cell; uint64_t other; };
[[vk::push_constant]] Start start;

[numthreads(1, 1, 1)]
void main() { vk::BufferPointer<Cell>(start.other).Get().value = start.cell.Get().value + uint(uint64_t(start.cell)); }
// absent: OpBitcast
// check: OpLoad %_ptr_PhysicalStorageBuffer_Cell
// check: OpConvertPtrToU
// check: OpConvertUToPtr
