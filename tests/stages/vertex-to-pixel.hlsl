// The second instance covers the target. Its right corner is twice as far away, which perspective must undo.
// run: -T ps_6_0
// draw: vs 3 2
// tolerance: 1e-3
struct Varyings {
    float4 position : SV_Position;
    float corrected : A;
    noperspective float straight : B;
    nointerpolation int2 ids : C;
    float2 list[2] : D;
};

Varyings vs(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Varyings result;
    float2 corner = float2(vertex == 1 ? 3 : -1, vertex == 2 ? -3 : 1);
    result.position = float4(corner * instance, 0.25, 1) * (vertex == 1 ? 2 : 1);
    result.corrected = result.straight = vertex == 1;
    result.ids = int2(vertex + 5, instance);
    result.list[0] = float2(1, 2);
    result.list[1] = float2(3, 4);
    return result;
}

// target: 3x1 // expect: (~0.0434783 ~0.0833333 ~0.5 ~0.25) (0*4) (~0.263158 ~0.416667 ~2.5 ~0.25)
// target: 3x1 rgba32i // expect: (5 1 1 4) (0*4) (5 1 1 4)
void main(Varyings input, bool front : SV_IsFrontFace, out float4 color : SV_Target0, out int4 ids : SV_Target1) {
    if (int(input.position.x) == 1) discard;
    color = float4(input.corrected, input.straight, input.position.xz);
    ids = int4(input.ids, front, round(input.list[input.ids.y].y));
}
