// compile(spirv): -T hs_6_0
struct Point { float4 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() { return (Factors)4; }

[domain("tri"), partitioning("pow2"), outputtopology("triangle_cw"), outputcontrolpoints(3), patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

// check: OpExecutionMode %main SpacingEqual
