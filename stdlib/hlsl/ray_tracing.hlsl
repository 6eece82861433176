// Ray-tracing pipelines and inline ray queries.

/// A ray, and the stretch of it where hits count.
struct RayDesc {
    float3 Origin;
    float TMin;
    float3 Direction;
    float TMax;
};

/// Where a ray hit a triangle: the weights of its second and third vertices.
struct BuiltInTriangleIntersectionAttributes {
    float2 barycentrics;
};

/// The corners of a triangle, in its instance's space.
struct BuiltInTrianglePositions {
    float3 p0;
    float3 p1;
    float3 p2;
};

/// How a ray is traced.
typedef uint RAY_FLAG;
static const uint RAY_FLAG_NONE = 0;
static const uint RAY_FLAG_FORCE_OPAQUE = 0x1;
static const uint RAY_FLAG_FORCE_NON_OPAQUE = 0x2;
static const uint RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;
static const uint RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8;
static const uint RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
static const uint RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
static const uint RAY_FLAG_CULL_OPAQUE = 0x40;
static const uint RAY_FLAG_CULL_NON_OPAQUE = 0x80;
static const uint RAY_FLAG_SKIP_TRIANGLES = 0x100;
static const uint RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
static const uint RAY_FLAG_FORCE_OMM_2_STATE = 0x400;

/// What a `RayQuery` may meet.
typedef uint RAYQUERY_FLAG;
static const uint RAYQUERY_FLAG_NONE = 0;
static const uint RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1;

/// What a `RayQuery` has hit.
typedef uint COMMITTED_STATUS;
static const uint COMMITTED_NOTHING = 0;
static const uint COMMITTED_TRIANGLE_HIT = 1;
static const uint COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;

/// What a `RayQuery` has stopped at.
typedef uint CANDIDATE_TYPE;
static const uint CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
static const uint CANDIDATE_PROCEDURAL_PRIMITIVE = 1;

static const uint HIT_KIND_NONE = 0;
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

static const uint STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1;
static const uint STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 2;
static const uint STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1;
static const uint STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 2;
static const uint STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS = 4;
static const uint RAYTRACING_PIPELINE_FLAG_NONE = 0;
static const uint RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES = 0x100;
static const uint RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
static const uint RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS = 0x400;

/// Sends a ray into a scene, and runs the shaders of what it hits or misses.
template <Record T> [[alias(__builtin_hlsl_trace_ray)]]
void TraceRay(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hit_group_offset,
              uint hit_group_stride, uint miss_index, RayDesc ray, inout T payload);

/// Runs a callable shader.
template <Record T> [[alias(__builtin_hlsl_call_shader)]]
void CallShader(uint index, inout T payload);

/// Reports a hit at distance `t`, and tells whether it was accepted.
template <Record T> [[alias(__builtin_hlsl_report_hit)]]
bool ReportHit(float t, uint kind, T payload);

/// Rejects the hit and ends the shader.
[[alias(__builtin_hlsl_ignore_hit)]] void IgnoreHit();

/// Accepts the hit as the closest and ends the shader.
[[alias(__builtin_hlsl_accept_hit_and_end_search)]] void AcceptHitAndEndSearch();

/// This thread's position in the dispatch.
[[alias(__builtin_hlsl_launch_index)]]
uint3 DispatchRaysIndex();

/// The size of the dispatch.
[[alias(__builtin_hlsl_launch_size)]]
uint3 DispatchRaysDimensions();

/// The flags that the ray is traced with.
[[alias(__builtin_hlsl_ray_flags)]] uint RayFlags();

/// The distance where hits start to count.
[[alias(__builtin_hlsl_ray_t_min)]] float RayTMin();

/// The ray's origin in world space.
[[alias(__builtin_hlsl_world_ray_origin)]] float3 WorldRayOrigin();

/// The ray's direction in world space.
[[alias(__builtin_hlsl_world_ray_direction)]]
float3 WorldRayDirection();

/// The distance of the closest hit so far, or else the end of the ray.
[[alias(__builtin_hlsl_ray_t_current)]] float RayTCurrent();

/// What `ReportHit` was given, or which face of a triangle was hit.
[[alias(__builtin_hlsl_hit_kind)]] uint HitKind();

/// The ray's origin in the instance's space.
[[alias(__builtin_hlsl_object_ray_origin)]] float3 ObjectRayOrigin();

/// The ray's direction in the instance's space.
[[alias(__builtin_hlsl_object_ray_direction)]] float3 ObjectRayDirection();

/// The instance's position in the scene.
[[alias(__builtin_hlsl_instance_index)]] uint InstanceIndex();

/// The number that the application gave the instance.
[[alias(__builtin_hlsl_instance_id)]] uint InstanceID();

/// The geometry's position in its instance.
[[alias(__builtin_hlsl_geometry_index)]] uint GeometryIndex();

/// The cluster of a hit on geometry that is not in one.
static const uint CLUSTER_ID_INVALID = 0xffffffff;

/// The number that the application gave the cluster that was hit, or `CLUSTER_ID_INVALID`.
[[alias(__builtin_hlsl_cluster_id)]] uint ClusterID();

/// The corners of a triangle.
struct BuiltInTrianglePositions { float3 p0; float3 p1; float3 p2; };

/// The corners of the triangle that was hit, in the object's space.
[[alias(__builtin_hlsl_triangle_positions)]] BuiltInTrianglePositions TriangleObjectPositions();

/// The primitive's position in its geometry.
[[alias(__builtin_hlsl_primitive_index)]] uint PrimitiveIndex();

/// The instance's transform, for row vectors.
[[alias(__builtin_hlsl_object_to_world)]] float4x3 ObjectToWorld4x3();

/// The inverse of the instance's transform, for row vectors.
[[alias(__builtin_hlsl_world_to_object)]] float4x3 WorldToObject4x3();

/// `ObjectToWorld4x3`, for column vectors.
float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }

/// `ObjectToWorld4x3`, for column vectors.
float3x4 ObjectToWorld() { return transpose(ObjectToWorld4x3()); }

/// `WorldToObject4x3`, for column vectors.
float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }

/// `WorldToObject4x3`, for column vectors.
float3x4 WorldToObject() { return transpose(WorldToObject4x3()); }

interface Query : RayQuery {
    /// Starts a search along a ray.
    [[alias(__builtin_hlsl_query_start)]]
    void TraceRayInline(RaytracingAccelerationStructure scene, uint flags, uint mask, RayDesc ray);

    /// Searches on, and tells whether it stopped at a candidate.
    [[alias(__builtin_hlsl_query_proceed)]] bool Proceed();

    /// Ends the search.
    [[alias(__builtin_hlsl_query_abort)]] void Abort();

    /// Accepts the candidate triangle.
    [[alias(__builtin_hlsl_query_commit_triangle)]] void CommitNonOpaqueTriangleHit();

    /// Accepts a hit in the candidate box, at distance `t`.
    [[alias(__builtin_hlsl_query_commit_procedural)]] void CommitProceduralPrimitiveHit(float t);

    /// Whether the candidate box is not opaque.
    [[alias(__builtin_hlsl_query_procedural_non_opaque)]] bool CandidateProceduralPrimitiveNonOpaque();

    /// The flags that the ray is traced with.
    [[alias(__builtin_hlsl_ray_flags)]] uint RayFlags();

    /// The distance where hits start to count.
    [[alias(__builtin_hlsl_ray_t_min)]] float RayTMin();

    /// The ray's origin in world space.
    [[alias(__builtin_hlsl_world_ray_origin)]] float3 WorldRayOrigin();

    /// The ray's direction in world space.
    [[alias(__builtin_hlsl_world_ray_direction)]] float3 WorldRayDirection();

    [[alias(__builtin_hlsl_query_hit_type)]] uint __Type(bool committed);
    /// Of the candidate, its kind.
    uint CandidateType() { return this.__Type(false); }
    /// Of the committed hit, its kind.
    uint CommittedStatus() { return this.__Type(true); }

    [[alias(__builtin_hlsl_query_hit_t)]] float __RayT(bool committed);
    /// Of the candidate, its distance.
    float CandidateTriangleRayT() { return this.__RayT(false); }
    /// Of the committed hit, its distance.
    float CommittedRayT() { return this.__RayT(true); }

    [[alias(__builtin_hlsl_query_front_face)]] bool __TriangleFrontFace(bool committed);
    /// Of the candidate, whether the triangle faces the ray.
    bool CandidateTriangleFrontFace() { return this.__TriangleFrontFace(false); }
    /// Of the committed hit, whether the triangle faces the ray.
    bool CommittedTriangleFrontFace() { return this.__TriangleFrontFace(true); }

    [[alias(__builtin_hlsl_query_barycentrics)]] float2 __TriangleBarycentrics(bool committed);
    /// Of the candidate, the weights of the triangle's second and third vertices.
    float2 CandidateTriangleBarycentrics() { return this.__TriangleBarycentrics(false); }
    /// Of the committed hit, the weights of the triangle's second and third vertices.
    float2 CommittedTriangleBarycentrics() { return this.__TriangleBarycentrics(true); }

    [[alias(__builtin_hlsl_query_hit_group_offset)]] uint __HitGroupOffset(bool committed);
    /// Of the candidate, the instance's offset in the hit group table.
    uint CandidateInstanceContributionToHitGroupIndex() { return this.__HitGroupOffset(false); }
    /// Of the committed hit, the instance's offset in the hit group table.
    uint CommittedInstanceContributionToHitGroupIndex() { return this.__HitGroupOffset(true); }

    [[alias(__builtin_hlsl_object_ray_origin)]] float3 __ObjectRayOrigin(bool committed);
    /// Of the candidate, the ray's origin in the instance's space.
    float3 CandidateObjectRayOrigin() { return this.__ObjectRayOrigin(false); }
    /// Of the committed hit, the ray's origin in the instance's space.
    float3 CommittedObjectRayOrigin() { return this.__ObjectRayOrigin(true); }

    [[alias(__builtin_hlsl_object_ray_direction)]] float3 __ObjectRayDirection(bool committed);
    /// Of the candidate, the ray's direction in the instance's space.
    float3 CandidateObjectRayDirection() { return this.__ObjectRayDirection(false); }
    /// Of the committed hit, the ray's direction in the instance's space.
    float3 CommittedObjectRayDirection() { return this.__ObjectRayDirection(true); }

    [[alias(__builtin_hlsl_instance_index)]] uint __InstanceIndex(bool committed);
    /// Of the candidate, the instance's position in the scene.
    uint CandidateInstanceIndex() { return this.__InstanceIndex(false); }
    /// Of the committed hit, the instance's position in the scene.
    uint CommittedInstanceIndex() { return this.__InstanceIndex(true); }

    [[alias(__builtin_hlsl_instance_id)]] uint __InstanceID(bool committed);
    /// Of the candidate, the number that the application gave the instance.
    uint CandidateInstanceID() { return this.__InstanceID(false); }
    /// Of the committed hit, the number that the application gave the instance.
    uint CommittedInstanceID() { return this.__InstanceID(true); }

    [[alias(__builtin_hlsl_geometry_index)]] uint __GeometryIndex(bool committed);
    /// Of the candidate, the geometry's position in its instance.
    uint CandidateGeometryIndex() { return this.__GeometryIndex(false); }
    /// Of the committed hit, the geometry's position in its instance.
    uint CommittedGeometryIndex() { return this.__GeometryIndex(true); }

    [[alias(__builtin_hlsl_cluster_id)]] uint __ClusterID(bool committed);
    /// Of the candidate, the number that the application gave its cluster, or `CLUSTER_ID_INVALID`.
    uint CandidateClusterID() { return this.__ClusterID(false); }
    /// Of the committed hit, the number that the application gave its cluster, or `CLUSTER_ID_INVALID`.
    uint CommittedClusterID() { return this.__ClusterID(true); }

    [[alias(__builtin_hlsl_triangle_positions)]] BuiltInTrianglePositions __TrianglePositions(bool committed);
    /// Of the candidate, the triangle's corners in the object's space.
    BuiltInTrianglePositions CandidateTriangleObjectPositions() { return this.__TrianglePositions(false); }
    /// Of the committed hit, the triangle's corners in the object's space.
    BuiltInTrianglePositions CommittedTriangleObjectPositions() { return this.__TrianglePositions(true); }

    [[alias(__builtin_hlsl_primitive_index)]] uint __PrimitiveIndex(bool committed);
    /// Of the candidate, the primitive's position in its geometry.
    uint CandidatePrimitiveIndex() { return this.__PrimitiveIndex(false); }
    /// Of the committed hit, the primitive's position in its geometry.
    uint CommittedPrimitiveIndex() { return this.__PrimitiveIndex(true); }

    [[alias(__builtin_hlsl_object_to_world)]] float4x3 __ObjectToWorld4x3(bool committed);
    /// Of the candidate, the instance's transform, for row vectors.
    float4x3 CandidateObjectToWorld4x3() { return this.__ObjectToWorld4x3(false); }
    /// The same for column vectors.
    float3x4 CandidateObjectToWorld3x4() { return transpose(this.__ObjectToWorld4x3(false)); }
    /// Of the committed hit, the instance's transform, for row vectors.
    float4x3 CommittedObjectToWorld4x3() { return this.__ObjectToWorld4x3(true); }
    /// The same for column vectors.
    float3x4 CommittedObjectToWorld3x4() { return transpose(this.__ObjectToWorld4x3(true)); }

    [[alias(__builtin_hlsl_world_to_object)]] float4x3 __WorldToObject4x3(bool committed);
    /// Of the candidate, the inverse of the instance's transform, for row vectors.
    float4x3 CandidateWorldToObject4x3() { return this.__WorldToObject4x3(false); }
    /// The same for column vectors.
    float3x4 CandidateWorldToObject3x4() { return transpose(this.__WorldToObject4x3(false)); }
    /// Of the committed hit, the inverse of the instance's transform, for row vectors.
    float4x3 CommittedWorldToObject4x3() { return this.__WorldToObject4x3(true); }
    /// The same for column vectors.
    float3x4 CommittedWorldToObject3x4() { return transpose(this.__WorldToObject4x3(true)); }
}
