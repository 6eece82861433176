// compile(spirv): -T lib_6_9 -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };
RWByteAddressBuffer Out;

[shader("geometry")] [maxvertexcount(1)]
void patches(InputPatch<Vertex, 2> points, inout PointStream<Vertex> stream) {} // error: needs a primitive as its input

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void noVertices(out indices uint3 triangles[1]) { // error: needs a 'vertices' parameter
    SetMeshOutputCounts(0, 1);
    triangles[0] = 0;
}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void tooMany(out indices uint3 triangles[1], out vertices Vertex corners[3]) {
    SetMeshOutputCounts(3, 2); // error: a count is larger than the array of outputs
    triangles[0] = 0;
    corners[0].position = 0;
}

[shader("raygeneration")]
void hits() {
    dx::HitObject hit; // error: Vulkan has no equivalent
    Out.Store(0, hit.GetRayFlags()); // error: Vulkan has no equivalent of dx::HitObject
}
