// compile: -T ps_6_0 -WX
// absent(spirv): NoContraction
typedef precise float Exact; // warning: 'precise' has no effect on a type alias

float main(float3 v : V) : SV_Target {
    Exact sum = v.x * v.y + v.z;
    return sum;
}
