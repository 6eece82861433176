// run: -T ps_6_5
// flags(spirv): -fspv-extension=SPV_EXT_mesh_shader
// draw: as ms 1
struct Payload {
    float scale;
};
groupshared Payload payload;

[numthreads(1, 1, 1)]
void as() {
    payload.scale = 8;
    DispatchMesh(1, 1, 1, payload);
}

struct Vertex {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void ms(uint id : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    float2 uv = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);
    corners[id].position = float4(uv * float2(2, -2) + float2(-1, 1), 0, 1);
    corners[id].uv = uv * given.scale;
    if (id == 0) triangles[0] = uint3(0, 1, 2);
}

// target: 2x2 rg32f // expect: (~2 ~2) (~6 ~2) (~2 ~6) (~6 ~6)
float2 main(Vertex input) : SV_Target { return input.uv; }
