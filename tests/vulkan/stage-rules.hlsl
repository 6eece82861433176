// compile(spirv): -T lib_6_9 -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void tooMany(out indices uint3 triangles[1], out vertices Vertex corners[3]) {
    SetMeshOutputCounts(3, 2); // error: a count is larger than the array of outputs
    triangles[0] = 0;
    corners[0].position = 0;
}
