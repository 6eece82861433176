// More than 16 rows, in pairs that share a register and a name: the validator wants one order of them.
// compile(dxil): -T vs_6_0
struct Outputs {
    float2 a : T0;
    float2 b : T1;
    float2 c : T2;
    float2 d : T3;
    float2 e : T4;
    float2 f : T5;
    float2 g : T6;
    float2 h : T7;
    float2 i : T8;
    float2 j : T9;
    float2 k : T10;
    float2 l : T11;
    float2 m : T12;
    float2 n : T13;
    float2 o : T14;
    float2 p : T15;
    float2 q : T16;
    float2 r : T17;
    float2 s : T18;
    float2 t : T19;
    float2 u : T20;
    float2 v : T21;
    float2 w : T22;
    float2 x : T23;
};

Outputs main(float x : X) { return (Outputs)x; } // check: ; Output signature:
