// compile(dxil): -T cs_6_0
[RootSignature("CBV(b0), CBV(b0)")] // error: register b0 of space 0 is also bound by `CBV(b0)`
[numthreads(1, 1, 1)]
void main() {}
