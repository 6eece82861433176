// A static with a computed first value gets it when an export first runs, unless an entry point has given it.
// compile(dxil): -T lib_6_3
float Scale;
static float Total = Scale * 2;
Texture2D<float> Heights;
static const Texture2D<float> Ground = Heights;

// check(dxil): define float @"\01?add
// check(dxil): br i1
// check(dxil): @dx.op.cbufferLoadLegacy.f32
// check(dxil): store i32 1,
// check(dxil): @dx.op.textureLoad.f32
// check(dxil): store float
export float add(uint2 at) { return Total += Ground[at]; }
