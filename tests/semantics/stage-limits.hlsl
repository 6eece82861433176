// compile: -T vs_6_0
Texture2D Image;
SamplerState Sampler;

float4 main(float2 at : AT) : SV_Position {
    // What the optimiser removes is not held against the stage.
    float4 unused = Image.Sample(Sampler, at);
    return ddx(at).xyxy; // error: 'ddx' is not available in vertex shaders
}
