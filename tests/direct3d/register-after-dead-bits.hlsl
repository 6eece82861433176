// compile(dxil): -T cs_6_0
// No choice sets the second bit, so the first buffer is dead and the other gets the first register.
// check: kept UAV f32 buf U0 u0 1
// absent: dropped
RWBuffer<float> dropped;
RWBuffer<float> kept;

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint mask = (lane == 2 ? 16 : 0) | (lane < 5 ? 4 : 1);
    if (mask & 2) dropped[0] = lane;
    kept[0] = lane;
}
