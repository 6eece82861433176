// compile: -T ps_6_0
float4 main(float4 first : FIRST, float4 second : SECOND, uint count : COUNT) : SV_Target {
    float4 carried = first, kept = first, renewed, sum = 0;
    for (uint at = 0; at < count; at++) {
        sum += EvaluateAttributeAtSample(carried, at); // error: must come straight from a shader input
        sum += EvaluateAttributeAtSample(kept, at);
        renewed = first;
        sum += EvaluateAttributeAtSample(renewed, at);
        carried = second;
        renewed = second;
    }
    kept = second;
    return sum + kept;
}
