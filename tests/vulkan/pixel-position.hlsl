// run(spirv): -T ps_6_0 -fvk-use-dx-position-w
// draw: vs 3
// target: 1x1
// expect: ~2.0 ~1.0 ~3.0 1.0
struct Varyings {
    float4 position : SV_Position;
    float2 far : SV_ClipDistance1;
    bool flag : FLAG;
    float near : SV_ClipDistance0;
};

Varyings vs(uint id : SV_VertexID) {
    Varyings result = {float4(id == 1 ? 6 : -2, id == 2 ? 6 : -2, 0, 2), float2(2, 3), true, 1};
    return result;
}

float4 main(Varyings input) : SV_Target { return float4(input.position.w, input.near, input.far[input.flag], input.flag); }
