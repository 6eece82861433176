// A non-uniform index into a local array of resources stays marked when it becomes an index into the global one.
// compile: -T ps_6_0
Texture2D Library[] : register(t0, space1);
uint2 slots;

float4 main(uint layer : LAYER) : SV_Target {
    Texture2D layers[2] = { Library[slots.x], Library[slots.y] };
    return layers[NonUniformResourceIndex(layer)].Load(0);
}
// check(spirv): OpCapability ShaderNonUniform
// check(dxil): @dx.op.createHandle(i32 57, i8 0, ... i1 true)
