// compile: -T ps_6_0
// compile: -T ps_6_0 -Od
float4 main() : SV_Target {
    Texture2D<float4> never_set;
    return never_set[uint2(0, 0)]; // error: cannot tell which resource is used here
}
