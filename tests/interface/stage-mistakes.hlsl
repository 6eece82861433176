// compile: -T lib_6_3
[shader("compute")]
[numthreads(64, 64, 1)]
void crowd() {} // error: the number of threads is 4096, but must be from 1 to 1024

struct Point { float4 position : POSITION; };
struct Triangle {
    float edges[3] : SV_TessFactor;      // error(dxil): this domain needs 4 floats of SV_TessFactor
    float inside : SV_InsideTessFactor;  // error(dxil): this domain needs 2 floats of SV_InsideTessFactor
};
[shader("domain")] [domain("quad")]
float4 quad(Triangle factors, OutputPatch<Point, 4> patch) : SV_Position { return patch[0].position; }

struct Lines { float edges[2] : SV_TessFactor; };
Lines lineFactors() { return (Lines)1; }
[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("lineFactors")]
Point isolines(InputPatch<Point, 1> patch, uint id : SV_OutputControlPointID) { // error: the output topology must be
    return patch[id];
}

struct Scant { float edges[3] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; }; // error: needs 4 floats
Scant scantFactors() { return (Scant)1; }
[shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("scantFactors")]
Point quads(InputPatch<Point, 1> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

struct Lit { float4 position : POSITION; float3 normal : NORMAL; }; // error: control points have no 'NORMAL'
Lines litFactors(InputPatch<Lit, 1> patch) { return (Lines)patch[0].normal.x; }
[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("litFactors")]
Point unlit(InputPatch<Point, 1> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
