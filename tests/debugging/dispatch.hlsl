// renderdoc_test.py steps through the second thread, and knows the line numbers.
// run: -T cs_6_0 -DSCALE=2
#include "lighting.hlsli"

StructuredBuffer<float4> In : register(t0);    // data: (1.0 2.0 3.0 4.0) (5.0 6.0 7.0 8.0)
RWStructuredBuffer<float4> Out : register(u0); // expect: (10.0 15.0 14.0 2.0) (20.0 70.0 110.0 2.0)
static uint calls;

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 given = In[id.x];
    const float scale = SCALE;
    float unused = given.x * 3;
    Light light = { given.xyz, 1, given.w * scale, given };
    float total = 0;
    float amounts[2];
    [loop] for (uint i = 0; i < 2; i++) {
        float amount = shade(light, i + 1, total);
        amounts[i] = amount / 2;
        calls++;
    }
    float2 turned = mul(light.turn, given.xy);
    [branch] if (id.x == 0) {
        turned.y += 3;
    } else {
        turned.y += 27;
    }
    Out[id.x] = float4(total, amounts[id.x & 2] + amounts[calls - 1], turned.y, calls);
}
