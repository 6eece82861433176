// compile(dxil): -T vs_6_0 -pack-optimized
// The widest elements go first, and the narrow ones fill what they leave.
// check: Output signature
// check: SV_Position 0 xyzw 0
// check: A 0 w 1
// check: C 0 xyz 1
// check: B 0 xy 2
void main(out float a : A, out float2 b : B, out float3 c : C, out float4 position : SV_Position) {
    a = 0, b = 0, c = 0, position = 0;
}
