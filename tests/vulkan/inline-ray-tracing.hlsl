// compile(spirv): -T lib_6_5 -fspv-target-env=vulkan1.3
struct Payload { float3 color; };
[[vk::ext_instruction(/* OpConvertUToAccelerationStructureKHR */ 4447)]] RaytracingAccelerationStructure scene_at(uint2 address);
[[vk::ext_instruction(/* OpTraceRayKHR */ 4445)]]
void trace(RaytracingAccelerationStructure scene, uint flags, uint mask, uint offset, uint stride, uint miss, float3 origin,
           float near, float3 direction, float far, [[vk::ext_reference]] Payload payload);
[[vk::ext_instruction(/* OpIgnoreIntersectionKHR */ 4448)]] void ignore();

// As in DXC, this takes binding 0.
[[vk::ext_storage_class(/* HitAttributeKHR */ 5339)]] float2 Weights;
RWStructuredBuffer<uint2> Addresses;

[shader("raygeneration")]
void generate() {
    [[vk::ext_storage_class(/* RayPayloadKHR */ 5338)]] Payload payload = {1, 2, 3};
    [[vk::ext_capability(/* ShaderClockKHR */ 5055)]]
    trace(scene_at(Addresses[0]), 0, 1, 0, 0, 0, 0, 0, 1, 1, payload);
    Addresses[1] = payload.color.xy;
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes unused) {
    if (Weights.x > 0.5) ignore();
    payload.color = 0;
}
// check: OpCapability ShaderClockKHR
// check: OpExtension "SPV_KHR_shader_clock"
// check: OpDecorate %Addresses Binding 1
// check: %payload ... = OpVariable ... RayPayloadKHR
// check: OpTraceRayKHR
// check: OpAccessChain %_ptr_RayPayloadKHR
// check: OpIgnoreIntersectionKHR
