// run: -T ps_6_0
// draw: vs hs ds 3
#include "screen.hlsli"

struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float offset : OFFSET;
};

Patch constants(InputPatch<Varyings, 3> points) {
    Patch patch = {2, 2, 2, 2, 5 * points[1].uv.x};
    return patch;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Varyings hs(InputPatch<Varyings, 3> points, uint id : SV_OutputControlPointID) {
    Varyings result = points[id];
    result.uv *= 4;
    return result;
}

[domain("tri")]
Varyings ds(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Varyings, 3> points) {
    Varyings result;
    result.position = at.x * points[0].position + at.y * points[1].position + at.z * points[2].position;
    result.uv = at.x * points[0].uv + at.y * points[1].uv + at.z * points[2].uv + patch.offset;
    return result;
}

// target: 2x2 rg32f // expect: (~11 ~11) (~13 ~11) (~11 ~13) (~13 ~13)
float2 main(Varyings input) : SV_Target { return input.uv; }
