// compile: -T hs_6_0
struct Point { float4 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }

[outputtopology("triangle_ccw")] [outputtopology("triangle_cw")] [vk::post_depth_coverage]
[domain("tri")] [partitioning("integer")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> points) { return points[0]; }
// flags(dxil): -Wno-ignored-attributes
// check(spirv): VertexOrderCcw
// absent(spirv): VertexOrderCw
// absent(spirv): PostDepthCoverage
// check(dxil): i32 3, i32 3, i32 2, i32 1, i32 4,
