// run: -T cs_6_0
struct Color { uint r : 8; uint g : 8; uint b : 8; uint a : 8; };
struct Halves { uint low : 16; uint high : 16; };
struct Tagged { Color color; uint tag; };
enum Level { Low, Middle, High, Highest };
struct Levels { Level first : 2; Level second : 2; };
struct Mixed { uint count : 12; int step : 4; uint after; };
StructuredBuffer<Mixed> Records : register(t0); // data: 0xf003 5 6 7 8 9
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    // A cast goes by the word, and a list by the fields.
    Color color = (Color)hide(0x44332211u);
    put(color.g); put(color.a);        // expect: 0x22 0x44
    Color listed = { hide(1u), 2, 3, 4 };
    put((uint)listed);                 // expect: 0x04030201
    put(((Halves)listed).high);        // expect: 0x0403
    Tagged tagged = (Tagged)hide(0x0500u);
    put(tagged.color.g); put(tagged.tag); // expect: 5 0x0500
    put(((Color)hide(uint4(5, 6, 7, 8))).b); // expect: 7

    Levels levels = { (Level)hide(3), High };
    put((int)levels.first); put((int)levels.second); // expect: 3 2

    // Types of two signs share a word only on Direct3D.
    put(Records[0].step);              // expect(dxil): -1 // expect(spirv): 5
    put(Records[1].after);             // expect(dxil): 7 // expect(spirv): 9
    put((uint)sizeof(Mixed));          // expect: 8
}
