// compile(dxil): -T lib_6_8
FeedbackTexture2D<2> Feedback; // error: the kind of feedback must be SAMPLER_FEEDBACK_MIN_MIP or

[Shader("node")] [NodeLaunch("thread")]
[NodeID("", 2)] // error: a node's name cannot be empty
void main() {}
