// compile(spirv): -T lib_6_10 -fspv-target-env=vulkan1.2
struct [raypayload] Payload { float3 value : read(caller) : write(closesthit); };
RaytracingAccelerationStructure Scene;

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    payload.value = TriangleObjectPositions().p1 * ClusterID();
    RayQuery<0> query;
    query.TraceRayInline(Scene, 0, 0xff, (RayDesc)1);
    query.Proceed();
    payload.value += query.CommittedTriangleObjectPositions().p2 * query.CandidateClusterID();
}

// check: OpExtension "SPV_KHR_ray_tracing_position_fetch"
// check: BuiltIn HitTriangleVertexPositionsKHR
// check: BuiltIn ClusterIDNV
// check: OpRayQueryGetIntersectionTriangleVertexPositionsKHR ... %uint_1
// check: OpRayQueryGetIntersectionClusterIdNV ... %uint_0
