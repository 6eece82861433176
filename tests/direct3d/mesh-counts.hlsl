// compile(dxil): -T ms_6_5
struct Vertex { float4 position : SV_Position; };

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(uint group : SV_GroupID, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    if (group > 0) SetMeshOutputCounts(3, 1); // error: must come before the outputs are written, on every path
    corners[0].position = 0;
    triangles[0] = 0;
}
