// run: -T cs_6_0
struct Packed {
    uint low : 3;
    int middle : 4;
    uint high : 25;
};
RWStructuredBuffer<Packed> Words : register(u1); // expect(dxil): 0x0091a2cd // expect(spirv): 5 9 0x12345
#include "put.hlsli"

enum Color { Red, Green = 5, Blue };
enum class Access : uint { Read = 1, Write = Read << 1 };

[numthreads(1, 1, 1)]
void main() {
    put(int(Green)); put(int(Blue)); put((uint)Access::Write); // expect: 5 6 2
    Color color = (Color)hide(6);
    put(color == Blue); // expect: 1

    Packed packed = (Packed)0;
    packed.low = hide(13u);
    packed.middle = hide(-3);
    packed.high = 0x12345;
    put(packed.low); put(packed.middle); put(packed.high); // expect: 5 -3 0x12345
    packed.middle += 12;
    put(packed.middle); put(packed.low); // expect: -7 5
    Words[0] = packed;
}
