// A function that is not inlined takes vectors and structs in a library, and only their scalars elsewhere.
// compile(dxil): -T cs_6_6
// compile(dxil): -T cs_6_2 -Od -enable-16bit-types
// compile(dxil): -T lib_6_6
// check: define internal
// check: noinline
struct Sum { float3 total; bool is_set; int history[2][2]; };

RWStructuredBuffer<float4> Values;
Texture2D<float4> Table;
groupshared uint Shared[4];
static uint Calls;

[noinline] double widen(float x) { return x; }

[noinline] float3x2 spread(float2 row, half scale) {
    Calls++;
    return float3x2(row, row * scale, Table[uint2(row)].xy);
}

[noinline] Sum accumulate(Sum sum, inout float4 value, out uint seen[2], uint at) {
    InterlockedAdd(Shared[at], 1, seen[0]);
    seen[1] = WaveActiveSum(at);
    value[at] = (float)widen(sum.history[at][1]);
    sum.total += spread(value.xy, 2)[at].xyx;
    sum.is_set = !sum.is_set;
    return sum;
}

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint seen[2];
    float4 value = Values[id];
    Sum sum = accumulate((Sum)id, value, seen, id);
    Values[id] = value + float4(sum.total, sum.is_set) + seen[id] + Calls;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void other() { Values[0].xy = spread(Values[1].xy, 1)[2]; }
