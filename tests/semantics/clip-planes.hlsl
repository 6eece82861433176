// compile: -T vs_6_0
cbuffer Planes { float4 Near, Far; };

[clipplanes(Near, Far)]
float4 main(float4 position : POSITION) : SV_Position { return position; }

// check(spirv): BuiltIn ClipDistance
// check(spirv): OpDot
// check(spirv): OpDot
// check(dxil): SV_ClipDistance 1
// check(dxil): dx.op.dot4
// check(dxil): dx.op.dot4
