// compile(dxil): -T cs_6_0
// The path that leaves the loop stays in it for drivers, so that its wave op sees only that iteration's lanes.
// check: @dx.break.cond
// check: dx.op.waveActiveOp
RWBuffer<uint> Values;

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    for (;;) {
        if (WaveReadLaneFirst(Values[id]) == Values[id]) {
            Values[id] = WaveActiveSum(1);
            break;
        }
    }
}
