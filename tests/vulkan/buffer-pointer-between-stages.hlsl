// compile(spirv): -T vs_6_0
// A location holds an address as a 64-bit integer.
struct Vertex { vk::BufferPointer<float4> data : DATA; };
float4 main(inout Vertex vertex) : SV_Position { return vertex.data.Get(); }
// check: %in_var_DATA = OpVariable %_ptr_Input_ulong Input
// check: %out_var_DATA = OpVariable %_ptr_Output_ulong Output
