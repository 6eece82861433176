// compile(dxil): -T cs_6_0
RWBuffer<uint> Values;

[numthreads(1, 1, 1)]
void main() {
    for (;;) Values[0] += 1; // error: this loop never ends
}
