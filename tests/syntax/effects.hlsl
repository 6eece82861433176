// compile: -T ps_6_0
float gain < string label = "Gain"; vector<int, 2> range = {0, 4}; >; // warning: effect annotation ignored
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; }; // warning: effect state block ignored
SamplerState sharp = sampler_state { Filter = POINT; }; // warning: effect sampler_state ignored

float main() : SV_Target { return gain; }

technique11 Draw { pass { SetPixelShader(CompileShader(ps_5_0, main())); } } // warning: effect technique ignored

BlendState Additive { BlendEnable[0] = TRUE; }; // warning: effect object ignored
static const PixelShader shaders[2];            // warning: effect object ignored
