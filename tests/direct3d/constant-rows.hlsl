// compile(dxil): -T ps_6_0
// In a block, min-precision members have rows of their own. In a struct they do not, and an empty struct starts a row.
// check: cbufferLoadLegacy.f16(i32 59 ... i32 1)
// check: cbufferLoadLegacy.f32(i32 59 ... i32 2)
// check: cbufferLoadLegacy.f16(i32 59 ... i32 3)
// check: cbufferLoadLegacy.f32(i32 59 ... i32 4)
struct Empty {};
struct Mixed { float full; min16float low; Empty nothing; float last; };
cbuffer Block { float first; min16float second; float third; Mixed mixed; }
RWBuffer<float> Values;

void main() {
    Values[0] = second;
    Values[1] = third;
    Values[2] = mixed.low;
    Values[3] = mixed.last;
}
