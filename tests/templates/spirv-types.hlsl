// compile(spirv): -T cs_6_0

template <typename T> struct Lanes { static const uint value = 0; };
template <typename T, uint N>
struct Lanes<vk::SpirvType</* OpTypeVector */ 23, 16, 4, T, vk::Literal<vk::integral_constant<uint, N> > > > {
    static const uint value = N;
};
template <uint Opcode> struct Lanes<vk::SpirvOpaqueType<Opcode> > { static const uint value = Opcode; };

using Four = vk::Literal<vk::integral_constant<uint, 4> >;
_Static_assert(Lanes<vk::SpirvType<23, 16, 4, float, Four> >::value == 4, "deduced");
_Static_assert(Lanes<vk::SpirvType<23, 16, 16, float, Four> >::value == 0, "another alignment");
_Static_assert(Lanes<vk::SpirvOpaqueType<26> >::value == 26, "opaque");
_Static_assert(Lanes<vk::SpirvOpaqueType<27, float> >::value == 0, "more operands");

[numthreads(1, 1, 1)] void main() {}
