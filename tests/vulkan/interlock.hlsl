// compile(spirv): -T ps_6_0
RasterizerOrderedTexture2D<float4> Blended;

void main(float4 position : SV_Position) { Blended[uint2(position.xy)] += 1; }
// check: PixelInterlockOrderedEXT
// check: OpBeginInvocationInterlockEXT
// check: OpImageWrite
// check: OpEndInvocationInterlockEXT
