// compile(spirv): -T cs_6_0 -fspv-target-env=vulkan1.2
[[vk::ext_instruction(11, "GLSL.std.450")]] float to_radians(float degrees);
[[vk::ext_instruction(342)]] uint ballot_bit_count(uint scope, [[vk::ext_literal]] uint operation, uint4 mask);
[[vk::ext_builtin_input(24)]] static const uint3 group_count;
[[vk::ext_decorate(19)]] RWStructuredBuffer<float> Results;

[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode(4459, 32);
    Results[ballot_bit_count(3, 0, group_count.xyzz)] = to_radians(Results[0]);
}
// check: OpCapability GroupNonUniformBallot
// check: OpExecutionMode %main DenormPreserve 32
// check: BuiltIn NumWorkgroups
// check: OpGroupNonUniformBallotBitCount %uint %uint_3 Reduce
