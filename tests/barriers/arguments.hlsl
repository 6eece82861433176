// compile: -T cs_6_0
[numthreads(1, 1, 1)]
void main() {
    __builtin_hlsl_group_memory_barrier(1); // error: too many arguments to function call, expected 0, have 1
    GroupMemoryBarrier(1);                  // error: too many arguments to function call, expected 0, have 1
}
