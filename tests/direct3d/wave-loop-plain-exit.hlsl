// An exit that does only arithmetic gives each lane the same value wherever a driver runs it.
// compile(dxil): -T cs_6_0
// absent: dx.break
RWBuffer<uint> Values;

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint found;
    for (uint i = 0;; i++) {
        uint sum = WaveActiveSum(Values[id + i]);
        if (sum > id) {
            found = sum + 1;
            break;
        }
    }
    Values[id] = found;
}
