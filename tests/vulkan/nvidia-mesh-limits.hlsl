// compile(spirv): -T ms_6_6 -fspv-target-env=vulkan1.1
struct Vertex { float4 position : SV_Position; };
struct Primitive { bool isCulled : SV_CullPrimitive; }; // error: SPV_NV_mesh_shader lacks CullPrimitiveEXT

[numthreads(4, 1, 1)] [outputtopology("triangle")]
// error: SPV_NV_mesh_shader has no derivatives
void main(uint id : SV_GroupIndex, out indices uint3 triangles[1], out vertices Vertex corners[4], out primitives Primitive all[1]) {
    SetMeshOutputCounts(4, 1);
    corners[id].position = ddx(float(id));
    triangles[0] = 0;
    all[0].isCulled = true;
}
