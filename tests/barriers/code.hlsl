// compile: -T cs_6_0
[numthreads(64, 1, 1)]
void main() {
    GroupMemoryBarrier();               // check(dxil): call void @dx.op.barrier(i32 80, i32 8)
    GroupMemoryBarrierWithGroupSync();  // check(dxil): call void @dx.op.barrier(i32 80, i32 9)
    DeviceMemoryBarrier();              // check(dxil): call void @dx.op.barrier(i32 80, i32 2)
    DeviceMemoryBarrierWithGroupSync(); // check(dxil): call void @dx.op.barrier(i32 80, i32 3)
    AllMemoryBarrier();                 // check(dxil): call void @dx.op.barrier(i32 80, i32 10)
    AllMemoryBarrierWithGroupSync();    // check(dxil): call void @dx.op.barrier(i32 80, i32 11)
    __builtin_hlsl_group_memory_barrier(); // check(dxil): call void @dx.op.barrier(i32 80, i32 8)
}

// The semantics are 0x108, 0x848 and 0x948.
// check(spirv): OpConstant ... 264
// check(spirv): OpConstant ... 2120
// check(spirv): OpConstant ... 2376
// check(spirv): OpMemoryBarrier
// check(spirv): OpControlBarrier
// check(spirv): OpMemoryBarrier
// check(spirv): OpControlBarrier
// check(spirv): OpMemoryBarrier
// check(spirv): OpControlBarrier
// check(spirv): OpMemoryBarrier
