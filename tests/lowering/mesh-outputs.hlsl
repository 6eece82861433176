// run: -T ps_6_5
// draw: ms 1
// target: 1x1
#include "put.hlsli"

struct Vertex {
    float4 position : SV_Position;
    nointerpolation int tag : TAG;
};

// Each thread writes its own vertex, so a copy of the array would undo the others' work.
void place(uint id, out vertices Vertex corners[3]) {
    corners[id].position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    corners[id].tag = 7;
}

[numthreads(3, 1, 1), outputtopology("triangle")]
void ms(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    place(id, corners);
    if (id == 0) triangles[0] = uint3(0, 1, 2);
}

float4 main(Vertex vertex) : SV_Target {
    put(vertex.tag); // expect: 7
    return 0;
}
