// compile(dxil): -T ps_6_0
float4 main(float4 many[32] : MANY,
            float one : ONE) // error: semantic 'ONE' does not fit in the signature's 32 registers
    : SV_Target {
    return one;
}
