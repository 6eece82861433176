// compile(spirv): -T lib_6_8
struct Sum { uint total; };

[Shader("node"), NodeDispatchGrid(2, 1, 1), NumThreads(8, 1, 1)]
void add(RWDispatchNodeInputRecord<Sum> input) {
    InterlockedAdd(input.Get().total, 1); // error: Vulkan has no atomic operations on the records of a node
}
