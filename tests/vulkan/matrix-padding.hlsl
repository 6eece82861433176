// compile(spirv): -T ps_6_0 -fvk-use-dx-layout
cbuffer Block {
    row_major float2x3 rows;
    float tail; // error: 'tail' lies in the padding of a row-major matrix
};

float4 main() : SV_Target { return tail; }
