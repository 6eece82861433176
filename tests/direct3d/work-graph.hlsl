// compile(dxil): -T lib_6_8
struct Work { uint first; uint3 grid : SV_DispatchGrid; };
struct Result { float2 value; };

// check: createNodeInputRecordHandle
// check: %dx.types.NodeRecordInfo { i32 97, i32 16 }
// check: allocateNodeOutputRecords(i32 238 ... i32 1, i1 true)
// check: outputComplete
// check: !{i32 4, i32 5, i32 3}
[Shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(8, 1, 1)] [NumThreads(4, 1, 1)]
void spread(DispatchNodeInputRecord<Work> work, [MaxRecords(4)] NodeOutput<Result> results) {
    uint first = work.Get().first;
    ThreadNodeOutputRecords<Result> record = results.GetThreadNodeOutputRecords(1);
    record.Get().value = first;
    record.OutputComplete();
}
