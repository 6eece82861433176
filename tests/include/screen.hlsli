// A vertex shader for `draw: vs 3`: one triangle over the whole target, whose top left is uv (0, 0).

struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

Varyings vs(uint id : SV_VertexID) {
    Varyings result;
    result.uv = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);
    result.position = float4(result.uv * float2(2, -2) + float2(-1, 1), 0, 1);
    return result;
}
