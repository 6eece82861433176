// compile(spirv): -T cs_6_0
// An instruction that is known to be pure goes if its result is unused, and so does the resource that it reads.
[[vk::ext_instruction(/* OpBitReverse */ 204)]] uint reverse(uint x);
[[vk::ext_instruction(/* Sqrt */ 31, "GLSL.std.450")]] float root(float x);
Buffer<float> Unused;
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    root(Unused[0]);
    Out[0] = reverse(Out[1]) ^ reverse(Out[1]);
}
// absent: %Unused
// absent: OpBitReverse
