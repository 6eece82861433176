// compile: -T hs_6_0
// On Vulkan one invocation runs both phases, so the second sees what the first left in a static. On Direct3D it
// starts afresh.
// check(spirv): OpConstant %float 7
// absent(spirv): OpConstant %float 3
// check(dxil): storePatchConstant ... float 3.0
static float level = 3;
static float own = 5;
// check(spirv): OpConstant %float 5
// check(dxil): storePatchConstant ... float 5.0

struct Point { float4 position : POSITION; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors factors() {
    Factors result = { level, own };
    return result;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("factors")]
Point main(InputPatch<Point, 1> patch, uint id : SV_OutputControlPointID) {
    level = 7;
    return patch[id];
}
