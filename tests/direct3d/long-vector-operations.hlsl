// A vector of more than four components is one value, and a shorter one is still split.
// compile(dxil): -T cs_6_9
ByteAddressBuffer In;
RWByteAddressBuffer Out;
RWStructuredBuffer<vector<int, 6> > Records;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    vector<float, 100> x = In.Load<vector<float, 100> >(0); // check(dxil): @dx.op.rawBufferVectorLoad.v100f32
    x = x * x;                                              // check(dxil): fmul fast <100 x float>
    x = max(sin(x), 0);                                     // check(dxil): @dx.op.unary.v100f32(i32 13
                                                            // check(dxil): @dx.op.binary.v100f32(i32 35
    Out.Store(0, x);                                        // check(dxil): @dx.op.rawBufferVectorStore.v100f32
    Records[id] = Records[id + 1] << 2;                     // check(dxil): shl <6 x i32>
    Out.Store(512, In.Load<float3>(0) + 1);                 // absent(dxil): <3 x float>

    // The validator wants no flag for doubles that are only in vectors.
    vector<double, 5> wide = In.Load<vector<double, 5> >(0);
    Out.Store(1024, fma(wide, wide, wide));                 // check(dxil): @dx.op.tertiary.v5f64
}
