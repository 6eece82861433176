// run(spirv): -T lib_6_8
// A node of each launch mode, whose records go through an array of nodes, a grid of their own and an empty output.
struct Start { uint2 grid : SV_DispatchGrid; float3 step; bool negates; };
struct Item { uint index; float value; };
struct Batch { uint first; uint groups : SV_DispatchGrid; };

// record: 2 1  1.0 2.0 10.0  1
RWStructuredBuffer<float> Values : register(u0); // expect: -0.0 -10.0 -20.0 -30.0  0.0 100.0 200.0 300.0
RWStructuredBuffer<uint> Totals : register(u1);  // data: 0*5  // expect: 3 2  4 4  66

[Shader("node"), NodeLaunch("broadcasting"), NodeMaxDispatchGrid(4, 4, 1), NumThreads(2, 1, 1), NodeIsProgramEntry]
void main(DispatchNodeInputRecord<Start> start, uint thread : SV_DispatchThreadID, uint group : SV_GroupID,
          [MaxRecords(2), NodeArraySize(2)] NodeOutputArray<Item> write,
          [MaxRecords(2)] NodeOutput<Batch> spread,
          [MaxRecordsSharedWith(spread), NodeID("count")] EmptyNodeOutput ticks) {
    ThreadNodeOutputRecords<Item> item = write[thread % 2].GetThreadNodeOutputRecords(1);
    item.Get().index = thread;
    item.Get().value = thread * (start.Get().negates ? -start.Get().step.z : 0);
    item.OutputComplete();

    GroupNodeOutputRecords<Batch> batch = spread.GetGroupNodeOutputRecords(group);
    if (thread == 2) {
        batch[0].first = 10;
        batch[0].groups = 3;
    }
    batch.OutputComplete();
    ticks.GroupIncrementOutputCount(2 - group);
}

void keep(Item item, uint node) {
    Values[item.index] = item.value;
    Values[4 + item.index] = item.value * -10 + 0;
    InterlockedAdd(Totals[2 + node], item.index + 1 - node);
}

[Shader("node"), NodeLaunch("thread"), NodeID("write", 0)]
void write0(ThreadNodeInputRecord<Item> item) { keep(item.Get(), 0); }

[Shader("node"), NodeLaunch("thread"), NodeID("write", 1)]
void write1(ThreadNodeInputRecord<Item> item) { keep(item.Get(), 1); }

[Shader("node"), NodeMaxDispatchGrid(8, 1, 1), NumThreads(2, 1, 1)]
void spread(DispatchNodeInputRecord<Batch> batch, uint group : SV_GroupID) {
    InterlockedAdd(Totals[4], batch.Get().first + group);
}

[Shader("node"), NodeLaunch("coalescing"), NumThreads(1, 1, 1)]
void count([MaxRecords(4)] EmptyNodeInput ticks) {
    InterlockedAdd(Totals[0], ticks.Count());
    InterlockedAdd(Totals[1], 1);
}
