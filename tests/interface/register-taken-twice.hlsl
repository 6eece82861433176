// compile: -T ps_6_0
float4 near : register(c1); // error: 'near' overlaps 'far'
float4 far : register(c1);

float4 main() : SV_Target {
    return near + far;
}
