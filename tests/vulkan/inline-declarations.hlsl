// compile(spirv): -T cs_6_6
[[vk::ext_builtin_input(24)]] static const uint3 Groups;
[[vk::ext_builtin_output(24)]] static uint3 Again; // error: a built-in cannot be an input and an output

// Such a type may be named, as long as nothing has it.
using Wrong = vk::SpirvOpaqueType<23, float, vk::Literal<uint> >;
static Wrong wrong; // error: must hold a vk::integral_constant

[numthreads(1, 1, 1)]
void main() {}
