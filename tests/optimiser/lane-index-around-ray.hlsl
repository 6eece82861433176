// Tracing a ray may regroup the lanes, so the lane's index is read again after it.
// compile(dxil): -T lib_6_3
// compile(spirv): -T lib_6_3 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure Scene;
RWBuffer<uint> Lanes;
struct Payload { uint hits; };

[shader("raygeneration")]
void main() {
    Lanes[0] = WaveGetLaneIndex();
    Payload payload = { 0 };
    TraceRay(Scene, 0, 0xff, 0, 1, 0, (RayDesc)0, payload);
    Lanes[1] = WaveGetLaneIndex();
}
// check(dxil): call i32 @dx.op.waveGetLaneIndex
// check(dxil): call void @dx.op.traceRay
// check(dxil): call i32 @dx.op.waveGetLaneIndex
// check(spirv): Volatile
// check(spirv): OpTraceRay
// check(spirv): OpLoad %uint
