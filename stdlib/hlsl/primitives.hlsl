// Making primitives in geometry and mesh shaders.

interface Stream : PointStream, LineStream, TriangleStream {
    /// Adds a vertex to the current strip.
    [[alias(__builtin_hlsl_emit_vertex)]] void Append(Element vertex);

    /// Ends the current strip.
    [[alias(__builtin_hlsl_end_primitive)]] void RestartStrip();
}

/// Says how many vertices and primitives the group makes. It comes before any of them is written.
[[alias(__builtin_hlsl_set_mesh_output_counts)]] void SetMeshOutputCounts(uint vertices, uint primitives);

/// Launches a grid of mesh shader groups, each of which gets `payload`.
template <Record T> [[alias(__builtin_hlsl_dispatch_mesh)]]
void DispatchMesh(uint x, uint y, uint z, T payload);
