// compile(dxil): -T lib_6_8
struct Result { uint value; };

[Shader("node")] [NodeLaunch("thread")]
void late([MaxRecords(1)] NodeOutput<Result> results) {
    ThreadNodeOutputRecords<Result> record = results.GetThreadNodeOutputRecords(1);
    record.OutputComplete();
    record.Get().value = 1; // error: these records cannot be used after OutputComplete
}
