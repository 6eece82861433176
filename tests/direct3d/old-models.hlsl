// compile(dxil): -T ps_6_0
// Before their operations existed, raw buffers move words and a helper lane is one without coverage.
// check: dx.op.coverage
// check: dx.op.bufferLoad.i32
// check: dx.op.makeDouble
// absent: rawBufferLoad
// absent: isHelperLane
StructuredBuffer<double> Numbers;

float main() : SV_Target { return IsHelperLane() ? 0 : float(Numbers[0]); }
