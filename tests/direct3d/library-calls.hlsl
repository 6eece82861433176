// compile(dxil): -T lib_6_3
// compile(dxil): -T lib_6_6 -Od
// Vectors pass by value, and structs and `out` parameters by pointer. A static keeps its value between calls.
struct Pair { float3 a; int b; };
static int calls = 5;
float3 elsewhere(Pair pair, out float2x2 m);

// check: internal ... global i32 5
// check: define <3 x float> @"\01?scaled@@ ... (<3 x float>
// check: call <3 x float> @"\01?elsewhere@@
export float3 scaled(float3 v, inout Pair pair, float grid[2][2]) {
    float2x2 m;
    pair.b = ++calls;
    return v * elsewhere(pair, m) * m[1][0] * grid[1][pair.b];
}
