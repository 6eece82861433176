// Hit objects: tracing a ray apart from shading its hit, and reordering threads in between.

namespace dx::HitObject {
    /// Neither a hit nor a miss.
    [[alias(__builtin_hlsl_hit_nop)]]
    dx::HitObject MakeNop();

    /// A miss that runs the miss shader `miss_index`.
    [[alias(__builtin_hlsl_hit_miss)]] dx::HitObject MakeMiss(uint flags, uint miss_index, RayDesc ray);

    /// The hit that a query has committed, with the kind and attributes of a procedural one.
    template <typename Q>
    [[alias(__builtin_hlsl_hit_from_query)]]
    dx::HitObject FromRayQuery([[reference]] inout Q query);
    template <typename Q, Record T>
    [[alias(__builtin_hlsl_hit_from_query)]]
    dx::HitObject FromRayQuery([[reference]] inout Q query, uint kind, T payload);

    /// Sends a ray into a scene, and gives what it hits without shading that.
    template <Record T> [[alias(__builtin_hlsl_hit_trace)]]
    dx::HitObject TraceRay(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hit_group_offset,
                           uint hit_group_stride, uint miss_index, RayDesc ray, inout T payload);

    /// Runs the closest-hit or miss shader.
    template <Record T>
    [[alias(__builtin_hlsl_hit_invoke)]]
    void Invoke(dx::HitObject hit, inout T payload);
}

namespace dx {
    /// Lets the device group this thread with others that have a similar hit, or the same low bits of `hint`.
    [[alias(__builtin_hlsl_reorder_thread)]]
    void MaybeReorderThread(dx::HitObject hit);
    [[alias(__builtin_hlsl_reorder_thread)]]
    void MaybeReorderThread(dx::HitObject hit, uint hint, uint hint_bits);
    void MaybeReorderThread(uint hint, uint hint_bits) {
        dx::MaybeReorderThread(dx::HitObject::MakeNop(), hint, hint_bits);
    }
}

interface Hit : dx::HitObject {
    /// Whether the ray missed.
    [[alias(__builtin_hlsl_hit_is_miss)]] bool IsMiss();

    /// Whether the ray hit.
    [[alias(__builtin_hlsl_hit_is_hit)]] bool IsHit();

    /// Whether this is neither a hit nor a miss.
    [[alias(__builtin_hlsl_hit_is_nop)]] bool IsNop();

    /// The flags that the ray was traced with.
    [[alias(__builtin_hlsl_ray_flags)]] uint GetRayFlags();

    /// The distance where hits start to count.
    [[alias(__builtin_hlsl_ray_t_min)]] float GetRayTMin();

    /// The distance of the hit, or the end of the ray.
    [[alias(__builtin_hlsl_hit_t)]] float GetRayTCurrent();

    /// The ray's origin in world space.
    [[alias(__builtin_hlsl_world_ray_origin)]] float3 GetWorldRayOrigin();

    /// The ray's direction in world space.
    [[alias(__builtin_hlsl_world_ray_direction)]] float3 GetWorldRayDirection();

    /// The ray's origin in the instance's space.
    [[alias(__builtin_hlsl_object_ray_origin)]] float3 GetObjectRayOrigin();

    /// The ray's direction in the instance's space.
    [[alias(__builtin_hlsl_object_ray_direction)]] float3 GetObjectRayDirection();

    /// The instance's transform, for row vectors.
    [[alias(__builtin_hlsl_object_to_world)]] float4x3 GetObjectToWorld4x3();

    /// The inverse of the instance's transform, for row vectors.
    [[alias(__builtin_hlsl_world_to_object)]] float4x3 GetWorldToObject4x3();

    /// The geometry's position in its instance.
    [[alias(__builtin_hlsl_geometry_index)]] uint GetGeometryIndex();

    /// The number that the application gave the cluster that was hit, or `CLUSTER_ID_INVALID`.
    [[alias(__builtin_hlsl_cluster_id)]] uint GetClusterID();

    /// The corners of the triangle that was hit, in the object's space.
    [[alias(__builtin_hlsl_triangle_positions)]] BuiltInTrianglePositions TriangleObjectPositions();

    /// The instance's position in the scene.
    [[alias(__builtin_hlsl_instance_index)]] uint GetInstanceIndex();

    /// The number that the application gave the instance.
    [[alias(__builtin_hlsl_instance_id)]] uint GetInstanceID();

    /// The primitive's position in its geometry.
    [[alias(__builtin_hlsl_primitive_index)]] uint GetPrimitiveIndex();

    /// What `ReportHit` was given, or which face of a triangle was hit.
    [[alias(__builtin_hlsl_hit_object_kind)]] uint GetHitKind();

    /// The record that `Invoke` would run.
    [[alias(__builtin_hlsl_hit_table_index)]] uint GetShaderTableIndex();

    /// A word of that record's root constants.
    [[alias(__builtin_hlsl_hit_root_constant)]] uint LoadLocalRootTableConstant(uint offset);

    /// `GetObjectToWorld4x3`, for column vectors.
    float3x4 GetObjectToWorld3x4() { return transpose(this.GetObjectToWorld4x3()); }

    /// `GetWorldToObject4x3`, for column vectors.
    float3x4 GetWorldToObject3x4() { return transpose(this.GetWorldToObject4x3()); }

    /// The hit's attributes.
    template <Record T> [[alias(__builtin_hlsl_hit_attributes)]] void GetAttributes([[reference]] inout T payload);

    [[alias(__builtin_hlsl_hit_with_table_index)]] dx::HitObject __WithTableIndex(uint index);

    /// Changes the record that `Invoke` would run.
    [[reference]] void SetShaderTableIndex(uint index) { this = this.__WithTableIndex(index); }
}
