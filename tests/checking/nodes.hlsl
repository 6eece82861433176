// compile(dxil): -T lib_6_8
struct Job { uint count; };
struct Sized { float3 grid : SV_DispatchGrid; }; // error: must be one to three 16- or 32-bit unsigned integers

[Shader("node")] [NodeLaunch("thread")]
void wrongInput(DispatchNodeInputRecord<Job> job) {} // error: only a broadcasting node can take

[Shader("node")] [NodeLaunch("broadcasting")] [NumThreads(1, 1, 1)] [NodeMaxDispatchGrid(4, 1, 1)]
void noGrid(DispatchNodeInputRecord<Job> job) {} // error: needs an input with an SV_DispatchGrid field

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void outputs([NodeArraySize(2)] NodeOutput<Sized> one,           // error: applies only to arrays of node outputs
             [MaxRecordsSharedWith(none)] NodeOutput<Job> other, // error: must name another output
             uint3 id : SV_DispatchThreadID) {}                  // error: has no value in a node with this launch

[Shader("compute")] [NumThreads(1, 1, 1)]
[NodeIsProgramEntry] // error: applies only to node shaders
void notANode() {}
