// compile: -T ps_6_1
struct Input {
    float4 smooth : SMOOTH;
    nointerpolation float4 flat : FLAT;
};

float2 at_centroid(float2 value) { return EvaluateAttributeCentroid(value); }

float4 main(Input input) : SV_Target {
    float4 sum = at_centroid(input.smooth.wx).xyxy + GetAttributeAtVertex(input.flat, 1);
    sum += EvaluateAttributeAtSample(input.smooth * 2, 0); // error: must come straight from a shader input
    float4 either = input.smooth;
    if (sum.x > 0) either = input.flat;
    sum += EvaluateAttributeCentroid(either);              // error: must come straight from a shader input
    return sum + GetAttributeAtVertex(input.smooth, 1);    // error: must be 'nointerpolation'
}
