// compile(dxil): -T ps_6_0
// Explicit registers are placed first. The rest take the lowest gap that fits, and unused resources take none.
cbuffer Block { float a; }
float loose;
Texture2D Fixed : register(t1);
Texture2D Unused : register(t0);
Texture2D Pair[2];
Texture2D Single;
Texture2D Elsewhere : register(space3);
Texture2D Rest[];

// check: $Globals cbuffer ... cb0 1
// check: Block cbuffer ... cb1 1
// check: Fixed texture ... t1 1
// check: Pair texture ... t2 2
// check: Single texture ... t0 1
// check: Elsewhere texture ... t0,space3 1
// check: Rest texture ... t4 ... unbounded
// absent: Unused
float4 main(uint i : INDEX) : SV_Target {
    return a + loose + Fixed.Load(0) + Pair[i].Load(0) + Single.Load(0) + Elsewhere.Load(0) + Rest[i].Load(0);
}
