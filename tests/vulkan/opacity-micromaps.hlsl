// compile(spirv): -T cs_6_9 -fspv-target-env=vulkan1.3
RaytracingAccelerationStructure Scene;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(Scene, 0, 0xff, (RayDesc)1);
}
// check: OpCapability RayTracingOpacityMicromapEXT
