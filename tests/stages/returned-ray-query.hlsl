// A function can return its `RayQuery`, from several places too. The copy is the same query.
// compile(dxil): -T cs_6_5
// compile(spirv): -T cs_6_5 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure Scene;
RWBuffer<float> Distances;

RayQuery<RAY_FLAG_FORCE_OPAQUE> cast(float reach) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> search;
    RayDesc ray = { 0, 0, 0, 0, 0, 1, 0, reach };
    search.TraceRayInline(Scene, 0, 0xff, ray);
    if (reach < 1) return search;
    search.Proceed();
    return search;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> found = cast(id);
    Distances[id] = found.CommittedRayT();
}
// check(spirv): OpRayQueryInitializeKHR
// check(spirv): OpRayQueryGetIntersectionTKHR
// check(dxil): rayQuery_TraceRayInline
// check(dxil): CommittedRayT
