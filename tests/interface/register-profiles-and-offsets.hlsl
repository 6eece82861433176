// As with DXC, a profile and an offset mean nothing, and each target takes another of several registers.
// compile: -T vs_6_0
Buffer<float> Shifted : register(t1[2]); // warning: the offset of a register has no effect
Buffer<float> Foreign : register(ps, t4); // warning: the profile of a register has no effect
Buffer<float> Spaced : register(t6) : register(space2); // warning: only one register counts

// check(spirv): OpDecorate %Shifted Binding 1
// check(spirv): OpDecorate %Foreign Binding 4
// check(spirv): OpDecorate %Spaced DescriptorSet 0
// check(spirv): OpDecorate %Spaced Binding 6
// check(dxil): Shifted ... t1 1
// check(dxil): Foreign ... t4 1
// check(dxil): Spaced ... t6,space2 1
float main() : SUM {
    return Shifted[0] + Foreign[0] + Spaced[0];
}
