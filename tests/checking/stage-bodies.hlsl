// compile: -T lib_6_7
RaytracingAccelerationStructure scene;
struct Plain { float shade; };
struct [raypayload] Marked { float shade : read(caller) : write(miss); };

[shader("miss")] void plain(inout Plain payload) {} // error: the struct of this payload needs the attribute 'raypayload'
[shader("miss")] void marked(inout Marked payload) { payload.shade = 1; }

[shader("raygeneration")] void trace() {
    Plain payload = { 0 }; // error: the struct of this payload needs the attribute 'raypayload'
    TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, payload);
}

struct Vertex { float4 position : SV_Position; };
void set(out uint3 corners) { corners = 0; }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(out vertices Vertex points[3], out indices uint3 corners[2]) {
    SetMeshOutputCounts(3, 2);
    set(corners[0]);
    corners[1] = corners[0]; // error: a mesh shader's outputs cannot be read
}
