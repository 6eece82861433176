// compile(spirv): -T lib_6_3 -fspv-extension=SPV_NV_ray_tracing
struct Payload { float4 color; };
RaytracingAccelerationStructure Scene;

[shader("raygeneration")]
void main() {
    Payload payload = {0, 0, 0, 0};
    TraceRay(Scene, RAY_FLAG_SKIP_TRIANGLES, 0xff, 0, 0, 0, (RayDesc)1, payload); // error: lacks the ray flag 0x100
}
