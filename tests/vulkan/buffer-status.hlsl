// compile(spirv): -T cs_6_0
StructuredBuffer<uint> Sparse;
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    uint status;
    Out[0] = Sparse.Load(3, status); // error: Vulkan cannot tell whether a part of a buffer is resident
    Out[1] = CheckAccessFullyMapped(status);
}
