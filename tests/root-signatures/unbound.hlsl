// compile(dxil): -T cs_6_0
Texture2D<float> Source : register(t0);
RWStructuredBuffer<float> Result : register(u1);

// error: 'Source' (t0, space0) needs a descriptor table
// error: 'Result' (u1, space0) is not fully bound
[RootSignature("SRV(t0), UAV(u0)")]
[numthreads(1, 1, 1)]
void main() { Result[0] = Source[uint2(0, 0)]; }
