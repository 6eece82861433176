// compile(dxil): -T ps_6_5
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback;
Texture3D<float4> Volume;
SamplerState State;

void main(float2 uv : UV) {
    Feedback.WriteSamplerFeedback(uv, State, uv);     // error: feedback is about a texture with the same dimensions
    Feedback.WriteSamplerFeedback(Volume, State, uv); // error: feedback is about a texture with the same dimensions
}
