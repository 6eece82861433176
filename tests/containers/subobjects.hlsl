// compile(dxil): -T lib_6_5
GlobalRootSignature Global = {"CBV(b0), UAV(u0)"};
LocalRootSignature Local = {"RootConstants(b1, num32BitConstants = 2)"};
LocalRootSignature SameLocal = {"RootConstants(b1, num32BitConstants = 2)"};
StateObjectConfig Config = {STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS};
SubobjectToExportsAssociation Association = {"Local", "Triangles;Miss"};
RaytracingShaderConfig Sizes = {16, 8};
RaytracingPipelineConfig Depth = {2};
RaytracingPipelineConfig1 DepthAndFlags = {3, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
TriangleHitGroup Triangles = {"", "Hit"};
ProceduralPrimitiveHitGroup Boxes = {"Any", "Hit", "Box"};

struct Payload {
    float4 color;
};

[shader("miss")]
void Miss(inout Payload payload) { payload.color = 0; } // check: define void ... Miss
