// run: -T ps_6_6
// draw: vs 3
// target: 2x2 r32f // expect: 1.0 1.0 1.0 0.0
#include "screen.hlsli"
#include "put.hlsli"

float main(Varyings input) : SV_Target {
    float2 pixel = floor(input.position.xy);
    // The quad holds 0 and 3 above 10 and 113.
    float x = 3 * pixel.x + 10 * pixel.y + 100 * pixel.x * pixel.y;
    float fine = ddy_fine(x);
    float2 coarse = float2(ddx_coarse(3 * pixel.x), ddy_coarse(10 * pixel.y));
    float2 centroid = EvaluateAttributeCentroid(input.uv);
    float2 atSample = EvaluateAttributeAtSample(input.uv, 0);
    float2 snapped = EvaluateAttributeSnapped(input.uv, int2(-4, 0));

    clip(1.5 - pixel.x - pixel.y);
    float helperBelow = ddy_fine((float)IsHelperLane());
    if (all(pixel == float2(1, 0))) {
        put(fine);        // expect: 110.0
        put(coarse);      // expect: 3.0 10.0
        put(centroid);    // expect: ~0.75 ~0.25
        put(atSample);    // expect: ~0.75 ~0.25
        put(snapped);     // expect: ~0.625 ~0.25
        put(helperBelow); // expect: 1.0
    }
    return 1;
}
