// compile(spirv): -T lib_6_9 -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };

[shader("geometry")] [maxvertexcount(1)]
void patches(InputPatch<Vertex, 2> points, inout PointStream<Vertex> stream) {} // error: need a primitive as their input

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void noVertices(out indices uint3 triangles[1]) { // error: need a 'vertices' output
    SetMeshOutputCounts(0, 1);
    triangles[0] = 0;
}
