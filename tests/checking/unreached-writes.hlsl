// compile: -T ps_6_0
// Only a function that nothing calls writes to the table, so it stays a constant.
static float weights[4] = { 1, 2, 3, 4 };
void reset() { weights[0] = 0; }

// check(dxil): constant [4 x float]
// absent(dxil): store float
float main(uint i : INDEX) : SV_Target { return weights[i]; }
