// compile(spirv): -T as_6_5 -E amplify
// compile(spirv): -T ms_6_5
struct Payload { uint count; bool flag; };
struct Vertex { float4 position : SV_Position; };
groupshared Payload outgoing;

[numthreads(4, 1, 1)]
void amplify() {
    InterlockedAdd(outgoing.count, 1);
    DispatchMesh(2, 3, 1, outgoing);
}

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint id : SV_GroupIndex, in payload Payload incoming, out vertices Vertex corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id].position = incoming.flag ? incoming.count : id;
    faces[0] = uint3(0, 1, 2);
}
// check: OpCapability MeshShadingNV
// check: PerTaskNV
