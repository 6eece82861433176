// Work graphs.

/// How many more times this node may feed itself.
[[alias(__builtin_hlsl_remaining_recursion_levels)]] uint GetRemainingRecursionLevels();

interface OneRecord : DispatchNodeInputRecord, RWDispatchNodeInputRecord, ThreadNodeInputRecord,
                      RWThreadNodeInputRecord, ThreadNodeOutputRecords, GroupNodeOutputRecords,
                      GroupNodeInputRecords, RWGroupNodeInputRecords {
    /// The first record, or the one at `index`.
    [[alias(__builtin_hlsl_buffer_contents), reference]] Element Get();
}

interface Records : GroupNodeInputRecords, RWGroupNodeInputRecords, ThreadNodeOutputRecords, GroupNodeOutputRecords {
    [[alias(__builtin_hlsl_buffer_contents), reference]] Element Get(uint index);

    /// A record.
    [[alias(__builtin_hlsl_buffer_contents), reference]] Element operator[](uint index);
}

interface Counted : GroupNodeInputRecords, RWGroupNodeInputRecords, EmptyNodeInput {
    /// How many records the group was given.
    [[alias(__builtin_hlsl_record_count)]] uint Count();
}

interface Shared : RWDispatchNodeInputRecord {
    /// Says that this group has finished with the record, and tells whether it is the last to.
    [[alias(__builtin_hlsl_finished_sharing)]] bool FinishedCrossGroupSharing();
}

interface Outgoing : ThreadNodeOutputRecords, GroupNodeOutputRecords {
    /// Sends the records on.
    [[alias(__builtin_hlsl_output_complete)]] void OutputComplete();
}

interface Filled : NodeOutput {
    /// Makes records for this thread to fill.
    [[alias(__builtin_hlsl_allocate_records)]] ThreadNodeOutputRecords<Element> GetThreadNodeOutputRecords(uint count);

    /// Makes records for the group to fill.
    [[alias(__builtin_hlsl_allocate_records)]] GroupNodeOutputRecords<Element> GetGroupNodeOutputRecords(uint count);
}

interface Empty : EmptyNodeOutput {
    [[alias(__builtin_hlsl_increment_output_count)]] void __Increment(uint count, bool per_thread);

    /// Sends empty records, for this thread.
    void ThreadIncrementOutputCount(uint count) { this.__Increment(count, true); }

    /// Sends empty records, once for the group.
    void GroupIncrementOutputCount(uint count) { this.__Increment(count, false); }
}

interface Output : Filled, Empty {
    /// Whether the graph has the node that this goes to.
    [[alias(__builtin_hlsl_node_output_is_valid)]] bool IsValid();
}

interface FilledArray : NodeOutputArray {
    /// One of the outputs.
    [[alias(__builtin_hlsl_node_output_at)]] NodeOutput<Element> operator[](uint index);
}

interface EmptyArray : EmptyNodeOutputArray {
    /// One of the outputs.
    [[alias(__builtin_hlsl_node_output_at)]] EmptyNodeOutput operator[](uint index);
}
