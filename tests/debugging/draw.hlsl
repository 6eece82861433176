// renderdoc_test.py steps through the second vertex and the second pixel, and knows the line numbers.
// run: -T ps_6_0
// draw: vs 3
struct Varyings {
    float4 position : SV_Position;
    nointerpolation float2 tint : TINT;
};

float2 corner_of(uint vertex) {
    return float2(vertex == 1 ? 3 : -1, vertex == 2 ? -3 : 1);
}

Varyings vs(uint vertex : SV_VertexID) {
    float2 corner = corner_of(vertex);
    Varyings result;
    result.position = float4(corner, 0.5, 1);
    result.tint = corner * 2;
    return result;
}

void brighten(inout float2 color, float by) {
    color += by;
}

// target: 2x1 // expect: (-1.5 2.5 0.0 1.0) (-0.5 3.5 1.0 1.0)
float4 main(Varyings input) : SV_Target {
    float2 color = input.tint;
    int column = input.position.x;
    brighten(color, input.position.x);
    return float4(color, column, 1);
}
