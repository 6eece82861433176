// compile(dxil): -T vs_6_1
// An output depends on what it is computed from, and on what decides the branches and loops that compute it.
// The table has five inputs, four outputs, the outputs that the view affects, and then those of each input.
// check: [8 x i32] [i32 5, i32 4, i32 2, i32 1, i32 4, i32 8, i32 8, i32 4]
float4 main(float4 a : A, uint count : COUNT, uint view : SV_ViewID) : SV_Position {
    float sum = 0;
    for (uint i = 0; i < count; ++i) sum += a.y;
    float chosen = 1;
    [branch] if (a.z > 0) chosen = a.w;
    return float4(a.x, view, sum, chosen);
}
