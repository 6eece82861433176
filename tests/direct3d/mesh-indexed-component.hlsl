// compile(dxil): -T ms_6_5
// A store names its column by a constant, so a value that picks the component picks among stores.
// check: storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0,
// check: storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3,
struct Vertex { float4 position : SV_Position; };

[numthreads(4, 1, 1)] [outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[0].position[id] = id;
    triangles[0] = uint3(0, 1, 2);
}
