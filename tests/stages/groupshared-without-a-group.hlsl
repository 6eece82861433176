// compile: -T ps_6_0
groupshared int Shared[2];
groupshared int Unused;

float4 main(uint index : INDEX) : SV_Target {
    return Shared[index]; // error: groupshared memory is not available in a pixel shader
}
