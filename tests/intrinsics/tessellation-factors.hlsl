// run: -T ps_6_0
// draw: vs hs ds 3
// target: 1x1
#include "put.hlsli"

struct Point { float4 position : POSITION; };
struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float4 results : RESULTS;
    float unrounded : UNROUNDED;
};
struct Vertex {
    float4 position : SV_Position;
    nointerpolation float4 results : RESULTS;
    nointerpolation float unrounded : UNROUNDED;
};

Point vs(uint id : SV_VertexID) { return (Point)float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

Patch constants() {
    Patch patch = (Patch)1;
    ProcessTriTessFactorsMax(float3(-1, 2.5, 10), 0.25, patch.results.xyz, patch.results.w, patch.unrounded);

    float3 three;
    float4 four, raw = float4(2, 8, 4, 12);
    float inside, unrounded;
    float2 insides, unroundeds;
    seek(5);
    ProcessTriTessFactorsAvg(raw.xyw, 0.75, three, inside, unrounded);
    put(float2(inside, unrounded));
    ProcessTriTessFactorsMin(raw.xyw, 0.75, three, inside, unrounded);
    put(float2(inside, unrounded));
    ProcessQuadTessFactorsAvg(raw, 0.625, four, insides, unroundeds);
    put(float4(insides, unroundeds));
    ProcessQuadTessFactorsMax(raw, 0.625, four, insides, unroundeds);
    put(float4(insides, unroundeds));
    ProcessQuadTessFactorsMin(raw, 0.625, four, insides, unroundeds);
    put(float4(insides, unroundeds));
    Process2DQuadTessFactorsAvg(raw, float2(0.625, 0.5), four, insides, unroundeds);
    put(float4(insides, unroundeds));
    Process2DQuadTessFactorsMax(raw, float2(0.625, 0.5), four, insides, unroundeds);
    put(float4(insides, unroundeds));
    Process2DQuadTessFactorsMin(raw, float2(0.625, 0.5), four, insides, unroundeds);
    put(float4(insides, unroundeds));
    ProcessIsolineTessFactors(2.5, 70, inside, unrounded);
    put(float2(inside, unrounded));
    return patch;
}

[domain("tri"), partitioning("integer"), outputtopology("triangle_cw"), outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Point hs(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

[domain("tri")]
Vertex ds(Patch patch, float3 at : SV_DomainLocation, OutputPatch<Point, 3> points) {
    Vertex vertex = {at.x * points[0].position + at.y * points[1].position + at.z * points[2].position, patch.results,
                     patch.unrounded};
    return vertex;
}

float4 main(Vertex vertex) : SV_Target {
    put(vertex.results);   // expect: 1.0 3.0 10.0 3.0
    put(vertex.unrounded); // expect: 2.5
    return 0;
}

// What `constants` writes: the rounded inside factors, and then the unrounded ones.
// Triangle, by mean and least: // expect: f32 6 ~5.5  2 1.5
// Quad, by mean, greatest and least: // expect: f32 5 5 4.0625 4.0625  8 8 7.5 7.5  2 2 1.25 1.25
// The same for each axis: // expect: f32 4 4 3.125 4  5 6 5 6  2 2 1.25 2
// Isoline, its detail and density: // expect: f32 3 64
