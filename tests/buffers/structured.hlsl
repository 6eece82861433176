// flags(spirv): -fvk-use-dx-layout
// run: -T cs_6_0
struct Item {
    float3 position;
    bool visible;
    int ids[2];
};
StructuredBuffer<Item> Items : register(t0);    // data: (1.0 2.0 3.0 4 5 6) (7.0 8.0 9.0 0 10 11)
RWStructuredBuffer<Item> Copies : register(u1); // expect: -2.0 8.0 -1.0 1 11 11
[[vk::counter_binding(402)]] RWStructuredBuffer<int> Counted : register(u2);
// counter: 4 // expect: 6
[[vk::counter_binding(403)]] ConsumeStructuredBuffer<int2> Pending : register(u3); // data: 1 2 3 4 5 6
// counter: 3 // expect: 1
[[vk::counter_binding(404)]] AppendStructuredBuffer<int2> Queue : register(u4); // expect: 5 6 3 4
// counter: 0 // expect: 2
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    Item item = Items[hide(1)];
    put(item.position); put(item.visible); put(item.ids[hide(1)]); // expect: (7.0 8.0 9.0) 0 11
    put(Items.Load(0).position[hide(2)]); put(Items[0].visible);   // expect: 3.0 1

    Copies[0] = item;
    Copies[0].position.zx = float2(-1, -2);
    Copies[0].ids[hide(0)]++;
    Copies[0].visible = hide(5);

    put(Counted.IncrementCounter()); put(Counted.IncrementCounter()); // expect: 4 5
    Queue.Append(Pending.Consume());
    Queue.Append(Pending.Consume());
}
