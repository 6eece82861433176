// compile(spirv): -T cs_6_5 -fspv-target-env=vulkan1.2
[[vk::ext_type_def(1, /* OpTypeRayQueryKHR */ 4472)]] void define_query();
[[vk::ext_type_def(2, /* OpTypeAccelerationStructureKHR */ 5341)]] void define_scene();
[[vk::ext_type_def(3, /* OpTypeInt */ 21)]] void define_integer([[vk::ext_literal]] uint bits, [[vk::ext_literal]] uint sign);
[[vk::ext_type_def(4, /* OpTypeVector */ 23)]] void define_vector([[vk::ext_reference]] vk::ext_type<3> of, [[vk::ext_literal]] uint count);
[[vk::ext_instruction(4473)]]
void start([[vk::ext_reference]] vk::ext_type<1> query, vk::ext_type<2> scene, uint flags, uint mask, float3 origin, float near, float3 direction, float far);
template <typename To, typename From> [[vk::ext_instruction(/* OpBitcast */ 124)]] To bits(From from);
[[vk::ext_capability(/* Int8 */ 39), vk::ext_instruction(/* OpIAdd */ 128)]] vk::ext_type<4> add_bytes(vk::ext_type<4> x, vk::ext_type<4> y);

[[vk::binding(3, 1)]] vk::ext_type<2> Scene;
RWBuffer<uint> Bytes;

[numthreads(1, 1, 1)]
void main() {
    define_query();
    define_scene();
    define_integer(8, 0);
    vk::ext_type<3> byte;
    define_vector(byte, 4);
    vk::ext_type<1> query;
    start(query, Scene, 0, 1, 0, 0, 1, 1);
    Bytes[0] = bits<uint>(add_bytes(bits<vk::ext_type<4> >(Bytes[1]), bits<vk::ext_type<4> >(Bytes[2])));
}
// check: OpCapability RayQueryKHR
// check: OpExtension "SPV_KHR_ray_query"
// check: OpDecorate %Scene DescriptorSet 1
// check: OpDecorate %Scene Binding 3
// check: OpRayQueryInitializeKHR
// check: OpIAdd %v4uchar
