// compile: -T ps_6_0
struct Input {
    float4 position : SV_Position;
    float2 first : TEXCOORD;
    float2 second : texcoord0; // error: the semantic 'texcoord0' is used more than once
    float bare;                // error: 'bare' passes between stages, so it needs a semantic
    uint vertex : SV_VertexID; // error: the semantic 'SV_VertexID' is invalid on a pixel shader's input
};

float2 main(Input input) : SV_Depth { // error: 'SV_Depth' must be a scalar float
    return input.first;
}
