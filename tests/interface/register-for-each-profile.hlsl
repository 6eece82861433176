// compile: -T vs_6_0 -Wno-ignored-annotation
Buffer<float> Table : register(vs, t3) : register(ps, t5);
float Scale : register(vs, c2) : register(ps, c1);

// check(spirv): OpDecorate %Table Binding 3
// check(spirv): 0 Offset 32
// check(dxil): Scale ... Offset: 16
// check(dxil): Table ... t5 1
float main() : VALUE {
    return Table[0] * Scale;
}
