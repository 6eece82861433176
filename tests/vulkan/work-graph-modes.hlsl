// compile(spirv): -T lib_6_8 -fspv-target-env=vulkan1.3
struct [NodeTrackRWInputSharing] Shared { uint total; };
struct Leaf { float2x3 turn; uint value; };

[Shader("node"), NodeDispatchGrid(2, 3, 4), NumThreads(8, 1, 1), NodeMaxRecursionDepth(5), NodeID("tree", 7)]
void grow(globallycoherent RWDispatchNodeInputRecord<Shared> input,
          [MaxRecords(8), NodeID("leaf", 2), UnboundedSparseNodes] NodeOutputArray<Leaf> leaves) {
    input.Get().total = GetRemainingRecursionLevels();
    if (input.FinishedCrossGroupSharing() && leaves[3].IsValid()) {
        GroupNodeOutputRecords<Leaf> records = leaves[3].GetGroupNodeOutputRecords(2);
        records[1] = (Leaf)1;
        Barrier(records, GROUP_SCOPE | GROUP_SYNC);
        records.OutputComplete();
    }
}

[Shader("node"), NodeLaunch("thread"), NodeShareInputOf("leaf", 1)]
void twin(ThreadNodeInputRecord<Leaf> unread) {}

// check: OpMemoryModel Logical Vulkan
// check: OpExecutionModeId %grow ShaderIndexAMDX %uint_7
// check: OpExecutionModeId %grow MaxNodeRecursionAMDX %uint_5
// check: OpExecutionModeId %grow StaticNumWorkgroupsAMDX %uint_2 %uint_3 %uint_4
// check: OpExecutionMode %twin CoalescingAMDX
// check: OpExecutionModeId %twin SharesInputWithAMDX
// check: OpDecorate %Shared TrackFinishWritingAMDX
// check: OpMemberDecorate %Leaf 1 Offset 24
// check: PayloadNodeBaseIndexAMDX %uint_2
// check: PayloadNodeSparseArrayAMDX
// check: OpFinishWritingNodePayloadAMDX
// check: OpIsNodePayloadValidAMDX
// check: OpAllocateNodePayloadsAMDX ... %uint_2 %uint_2 %uint_3
// absent: PayloadNodeArraySizeAMDX
