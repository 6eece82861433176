// compile(dxil): -T ps_6_2 -enable-16bit-types -Wno-conversion
// In a struct, a promoted type is aligned to four bytes first. Only then does it matter whether it straddles a row.
struct Packed { float2 a; half b; min16uint3 moved; half3 after; };
cbuffer Constants { Packed packed; };

float4 main() : SV_Target { return packed.moved.x + packed.after.x; }
// check: uint16_t3 moved; ; Offset: 16
// check: half3 after; ; Offset: 22
