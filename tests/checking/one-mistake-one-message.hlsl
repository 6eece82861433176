// compile: -T ps_6_0
float scale(float x) { return x; }

float4 main() : SV_Target {
    Missing a = 1; // error: unknown type name 'Missing'
    float b = a.x + a[2] * scale(a);
    float3 c = float3(nothing, 1); // error: use of undeclared identifier 'nothing'
    if (a) return a ? b : c.x;
    return max(a, c).xxxx;
}
