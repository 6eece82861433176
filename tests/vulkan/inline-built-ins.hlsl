// run(spirv): -T cs_6_0
// A semantic, an intrinsic and inline declarations of either sign share one variable for each built-in.
[[vk::ext_builtin_input(/* GlobalInvocationId */ 28)]] static const uint3 Thread;
[[vk::ext_builtin_input(28)]] static const int3 SignedThread;
[[vk::ext_builtin_input(/* SubgroupLocalInvocationId */ 41)]] static const int Lane;
[[vk::ext_storage_class(/* Input */ 1), vk::ext_decorate(/* BuiltIn */ 11, 28)]] static const uint3 SpelledOut;
RWStructuredBuffer<int4> Seen : register(u0); // expect: (0 -1 0 0) (1 0 2 1)

[numthreads(2, 1, 1)]
void main(uint thread : SV_DispatchThreadID) {
    Seen[thread] = int4(Thread.x, SignedThread.x - 1, Lane + WaveGetLaneIndex(), SpelledOut.x);
}
