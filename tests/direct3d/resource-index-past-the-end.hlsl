// compile: -T ps_6_0
// compile: -T ps_6_6
// Unrolling makes indices that are out of range, under a condition that the caller keeps false for them.
StructuredBuffer<float> Layers[2] : register(t4);

float main(int count : COUNT) : SV_Target {
    float sum = 0;
    [unroll] for (int at = 0; at < 4; ++at) {
        [branch] if (at < count) sum += Layers[at][0] + Layers[1 - at][1];
    }
    return sum;
}
