// compile(dxil): -T cs_6_0
// The lowest field is masked away, so the buffer that it comes from is no part of the interface.
// check(dxil): Kept
// absent(dxil): Dropped
Buffer<uint> Dropped;
RWBuffer<uint> Kept;

[numthreads(1, 1, 1)]
void main() {
    uint packed = Kept[0] << 1 | (Dropped[0] > 4 ? 1 : 0);
    Kept[0] = packed & 0xfe;
}
