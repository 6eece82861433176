// Two vertex shaders must agree on a position whatever else they compute, so its factors keep their order.
// compile: -T vs_6_0
float4 main(float4 position : P, float scale : S, float zoom : Z) : SV_Position { return position * scale * zoom; }
// check(spirv): OpVectorTimesScalar
// check(spirv): OpVectorTimesScalar
// absent(spirv): OpFMul
// check(dxil): fmul
// check(dxil): fmul
// check(dxil): fmul
// check(dxil): fmul
// check(dxil): fmul
// check(dxil): fmul
