// The geometry shader turns a triangle without area into a strip over the left half of the target.
// run: -T ps_6_0
// draw: vs gs 3
struct Varyings {
    float4 position : SV_Position;
    nointerpolation float value : VALUE;
};

Varyings vs(uint id : SV_VertexID) {
    Varyings result = {0, 0, 0, 1, id + 1};
    return result;
}

[maxvertexcount(4)]
void gs(triangle Varyings corners[3], inout TriangleStream<Varyings> stream) {
    Varyings vertex;
    for (int i = 0; i < 4; ++i) {
        vertex.position = float4(i % 2 - 1, 1 - i / 2 * 2, 0, 1);
        vertex.value = corners[0].value + 10 * corners[1].value + 100 * corners[2].value;
        stream.Append(vertex);
    }
    stream.RestartStrip();
}

// target: 2x2 r32f // expect: f32 (321 0) (321 0)
float main(Varyings input) : SV_Target { return input.value; }
