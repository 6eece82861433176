// compile: -T ps_6_0 -Wdivergent-derivative
Texture2D Tex : register(t0);
SamplerState Smp : register(s1);
cbuffer Settings : register(b2) { bool detailed; };

float4 main(float2 uv : TEXCOORD, nointerpolation float flat : FLAT, bool front : SV_IsFrontFace) : SV_Target {
    float4 color = Tex.Sample(Smp, uv);
    if (detailed || flat > 0 || front) color += Tex.Sample(Smp, uv * 2);
    if (color.a < 0.1) discard;
    color += ddx(color);
    if (color.a < 0.5) {
        color += Tex.SampleLevel(Smp, uv, 0) + Tex.Sample(Smp, 0.5);
        color += Tex.Sample(Smp, color.xy); // warning: 'Sample' needs derivatives
    }
    while (uv.x < 1)
        uv += fwidth(uv); // warning: 'fwidth' needs derivatives
    return color + uv.x;
}
