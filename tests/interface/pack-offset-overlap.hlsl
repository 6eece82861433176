// compile: -T ps_6_0
cbuffer Surface {
    float3 tint : packoffset(c2);
    float gloss : packoffset(c2.z); // error: 'gloss' overlaps 'tint'
    float metal : packoffset(c2.w);
};

float4 main() : SV_Target { return float4(tint * gloss, metal); }
