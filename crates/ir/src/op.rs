//! The op table.

use crate::Target;

/// What the optimiser must respect about an op.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effects {
    /// The result depends on the operands alone.
    Pure,
    /// Each instance is a new object, which can go if nothing uses it.
    Allocates,
    /// Depends on the memory behind its first operand.
    Reads,
    /// Stays, and keeps its order among reads and writes.
    Writes,
    /// Depends on which lanes are active: never moved or merged across regions. It can go if unused.
    Convergent,
    /// Convergent, and other lanes' writes become visible here.
    Synchronizes,
    /// Those of the regions inside.
    Control,
}

/// A place in an op's operand list. A stdlib alias fills it from the parameter of the same name.
#[derive(Debug, Clone, Copy)]
pub struct Operand {
    pub name: &'static str,
    /// May be [`Value::ABSENT`](crate::Value::ABSENT).
    pub is_optional: bool,
}

struct Row {
    name: &'static str,
    family: Family,
    operands: Option<&'static [Operand]>,
    effects: Effects,
    only_on: Option<Target>,
}

macro_rules! operands {
    (..) => { None };
    ($($name:ident $(= $none:ident)?),*) => {
        Some(&[$(Operand { name: stringify!($name), is_optional: !concat!($(stringify!($none))?).is_empty() }),*])
    };
}

macro_rules! only_on {
    () => {
        None
    };
    ($target:ident) => {
        Some(Target::$target)
    };
}

macro_rules! ops {
    ($($family:ident { $($(#[$doc:meta])* $op:ident $name:literal ($($operands:tt)*) $effects:ident $($target:ident)?;)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Op { $($($(#[$doc])* $op,)*)* }

        /// Ops that passes and back ends treat alike.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Family { $($family),* }

        const ROWS: &[Row] = &[$($(Row {
            name: $name,
            family: Family::$family,
            operands: operands!($($operands)*),
            effects: Effects::$effects,
            only_on: only_on!($($target)?),
        },)*)*];

        impl Op {
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Self::$op),)*)* _ => None }
            }
        }
    };
}

impl Op {
    /// In the text form, and after `__builtin_hlsl_` in the stdlib.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn family(self) -> Family {
        ROWS[self as usize].family
    }

    /// `None` if the op takes any number.
    pub fn operands(self) -> Option<&'static [Operand]> {
        ROWS[self as usize].operands
    }

    pub fn effects(self) -> Effects {
        ROWS[self as usize].effects
    }

    /// A target without the op gets the body of its stdlib declaration.
    pub fn exists_on(self, target: Target) -> bool {
        ROWS[self as usize].only_on.is_none_or(|only| only == target)
    }
}

// op, name, operands, effects, and the only target that has it
ops! {
    Structure {
        /// A parameter of the function or of a label. It is in no region.
        Parameter "parameter" () Pure;
        /// Immediate: a [`ConstructId`](crate::ConstructId).
        Control "control" (..) Control;
        /// Immediate: a [`FunctionId`](crate::FunctionId).
        Call "call" (..) Writes;
        /// A call of another library's function: its link name as a text constant, then the arguments.
        CallImport "call_import" (..) Synchronizes;
        /// Its operand, which is to be computed without inexact rewrites.
        Precise "precise" (value) Pure;
        /// Its operand, which may differ between lanes when it picks a resource.
        NonUniform "non_uniform" (index) Pure;
    }
    Aggregate {
        /// One operand for each component, row, element or member.
        Construct "construct" (..) Pure;
        /// Immediate: the index.
        Extract "extract" (aggregate) Pure;
        /// Immediate: the index.
        Insert "insert" (aggregate, value) Pure;
        /// Of a vector, matrix or array.
        ExtractDynamic "extract_dynamic" (aggregate, index) Pure;
        /// Immediate: [`Components`](crate::Components). The result is a vector.
        Swizzle "swizzle" (vector) Pure;
        /// A vector condition picks by component; a scalar one picks a value of any type.
        Select "select" (condition, then, otherwise) Pure;
    }
    Memory {
        /// A pointer to undefined memory that lives to the end of its region.
        Variable "variable" () Allocates;
        /// A pointer to a component, row, element or member. A member's index is a `U32` constant.
        Access "access" (pointer, index) Pure;
        Load "load" (pointer) Reads;
        Store "store" (pointer, value) Writes;
        /// A pointer to a constant or texture buffer's struct, or the array in a structured buffer or node records.
        BufferContents "buffer_contents" (buffer) Pure;
        /// A pointer, of any type, into a byte-address buffer. Immediate: 1 if a lone matrix is row-major.
        BufferAt "buffer_at" (buffer, offset) Pure;
        /// A pointer that only atomics take.
        TexelAt "texel_at" (texture, position, sample = none) Pure;
        /// A pointer, of any type, to a Vulkan device address. The alignment is a constant.
        AddressAt "address_at" (address, alignment = none) Pure;
        /// Of a buffer. Gives the value and a residency status.
        LoadWithStatus "load_with_status" (pointer) Reads;
    }
    Atomic {
        /// Like all atomics, gives the old value.
        AtomicAdd "atomic_add" (destination, value) Writes;
        AtomicAnd "atomic_and" (destination, value) Writes;
        AtomicOr "atomic_or" (destination, value) Writes;
        AtomicXor "atomic_xor" (destination, value) Writes;
        AtomicMin "atomic_min" (destination, value) Writes;
        AtomicMax "atomic_max" (destination, value) Writes;
        AtomicExchange "atomic_exchange" (destination, value) Writes;
        /// Floats compare as bits.
        AtomicCompareExchange "atomic_compare_exchange" (destination, compare, value) Writes;
    }
    Arithmetic {
        /// To the result's component type. To bool is `!= 0`.
        Convert "convert" (x) Pure;
        /// Between components of one width.
        Bitcast "bitcast" (x) Pure;
        Negate "negate" (x) Pure;
        /// Of bools, or of an integer's bits.
        Not "not" (x) Pure;
        Add "add" (x, y) Pure;
        Subtract "subtract" (x, y) Pure;
        Multiply "multiply" (x, y) Pure;
        Divide "divide" (x, y) Pure;
        /// With the sign of `x`.
        Remainder "remainder" (x, y) Pure;
        /// Of bools or integers, as are `Or` and `Xor`.
        And "and" (x, y) Pure;
        Or "or" (x, y) Pure;
        Xor "xor" (x, y) Pure;
        /// The count has the type of `x`, and is taken modulo its width.
        ShiftLeft "shift_left" (x, count) Pure;
        ShiftRight "shift_right" (x, count) Pure;
        Equal "equal" (x, y) Pure;
        /// The one comparison that is true of NaN.
        NotEqual "not_equal" (x, y) Pure;
        Less "less" (x, y) Pure;
        LessEqual "less_equal" (x, y) Pure;
        Greater "greater" (x, y) Pure;
        GreaterEqual "greater_equal" (x, y) Pure;
    }
    Math {
        Abs "abs" (x) Pure;
        /// Of a number and NaN, the number; `Max` too.
        Min "min" (x, y) Pure;
        Max "max" (x, y) Pure;
        Clamp "clamp" (x, low, high) Pure Spirv;
        Saturate "saturate" (x) Pure;
        /// Of the operand's type.
        Sign "sign" (x) Pure Spirv;
        Floor "floor" (x) Pure;
        Ceil "ceil" (x) Pure;
        /// Halves go to even.
        Round "round" (x) Pure;
        Trunc "trunc" (x) Pure;
        Frac "frac" (x) Pure;
        Sqrt "sqrt" (x) Pure;
        Rsqrt "rsqrt" (x) Pure;
        Exp "exp" (x) Pure Spirv;
        Exp2 "exp2" (x) Pure;
        Log "log" (x) Pure Spirv;
        Log2 "log2" (x) Pure;
        Pow "pow" (x, y) Pure Spirv;
        Sin "sin" (x) Pure;
        Cos "cos" (x) Pure;
        Tan "tan" (x) Pure;
        Asin "asin" (x) Pure;
        Acos "acos" (x) Pure;
        Atan "atan" (x) Pure;
        Atan2 "atan2" (y, x) Pure Spirv;
        Sinh "sinh" (x) Pure;
        Cosh "cosh" (x) Pure;
        Tanh "tanh" (x) Pure;
        /// Fused or not.
        Mad "mad" (x, y, z) Pure;
        Fma "fma" (x, y, z) Pure;
        Lerp "lerp" (x, y, t) Pure Spirv;
        Step "step" (edge, x) Pure Spirv;
        Smoothstep "smoothstep" (low, high, x) Pure Spirv;
        IsNan "is_nan" (x) Pure;
        IsInf "is_inf" (x) Pure;
        IsFinite "is_finite" (x) Pure Dxil;
        /// Gives `U32` components, as do `FirstBitHigh` and `FirstBitLow`.
        CountBits "count_bits" (x) Pure;
        /// Counted from the lowest bit. Of a negative number, the highest zero.
        FirstBitHigh "first_bit_high" (x) Pure;
        FirstBitLow "first_bit_low" (x) Pure;
        ReverseBits "reverse_bits" (x) Pure;
        /// From the low 16 bits of a `U32`.
        HalfToFloat "half_to_float" (x) Pure;
        FloatToHalf "float_to_half" (x) Pure;
        MakeDouble "make_double" (low, high) Pure;
        /// The low 32 bits.
        DoubleLow "double_low" (x) Pure;
        DoubleHigh "double_high" (x) Pure;
    }
    Geometry {
        /// Of float or integer vectors.
        Dot "dot" (x, y) Pure;
        /// Of a bool vector.
        Any "any" (x) Pure;
        All "all" (x) Pure;
        Cross "cross" (x, y) Pure Spirv;
        Length "length" (x) Pure Spirv;
        Distance "distance" (x, y) Pure Spirv;
        Normalize "normalize" (x) Pure Spirv;
        Reflect "reflect" (incident, normal) Pure Spirv;
        Refract "refract" (incident, normal, ratio) Pure Spirv;
        /// HLSL's `mul` of a float matrix, at least 2x2, with a vector or another such matrix. Lowering
        /// expands the other shapes, and for DXIL all of them. The same goes for `Transpose`.
        MatrixMultiply "matrix_multiply" (x, y) Pure;
        /// Of a float matrix, at least 2x2.
        Transpose "transpose" (x) Pure;
        /// Likewise.
        Determinant "determinant" (x) Pure Spirv;
        /// Signed if `sum` is.
        Dot4AddPacked "dot4_add_packed" (x, y, sum) Pure;
        Dot2Add "dot2_add" (x, y, sum) Pure Dxil;
        Msad "msad" (reference, source, sum) Pure Dxil;
        /// Signed if the result is.
        Unpack4x8 "unpack4x8" (packed) Pure Dxil;
        Pack4x8 "pack4x8" (x) Pure Dxil;
        Pack4x8ClampSigned "pack4x8_clamp_signed" (x) Pure Dxil;
        Pack4x8ClampUnsigned "pack4x8_clamp_unsigned" (x) Pure Dxil;
    }
    Image {
        /// This and the ops down to `TexelLoad` give the texel, or a struct of it and a residency status.
        Sample "sample" (texture, sampler = none, location, compare = none, bias = none, offset = none, clamp = none) Convergent;
        /// With a level or gradients.
        SampleExplicit "sample_explicit" (texture, sampler = none, location, compare = none, level = none, ddx = none, ddy = none, offset = none, clamp = none) Pure;
        SampleCompareLevelZero "sample_compare_level_zero" (texture, sampler = none, location, compare, offset = none) Pure;
        Gather "gather" (texture, sampler = none, location, channel, compare = none, offset = none, offset2 = none, offset3 = none, offset4 = none) Pure;
        GatherRaw "gather_raw" (texture, sampler, location, offset = none) Pure;
        /// Of a texture, typed buffer or subpass input.
        TexelLoad "texel_load" (texture, position = none, level = none, sample = none, offset = none) Reads;
        TexelStore "texel_store" (texture, position, sample = none, value) Writes;
        WriteFeedback "write_feedback" (feedback, texture, sampler, location, bias = none, level = none, ddx = none, ddy = none, clamp = none) Synchronizes;
        IsResident "is_resident" (status) Pure;
        QueryLod "query_lod" (texture, sampler = none, location) Convergent;
        QueryLodUnclamped "query_lod_unclamped" (texture, sampler = none, location) Convergent;
        /// `U32`s: a texture's size with its layers, a buffer's elements, or a byte-address buffer's bytes.
        QuerySize "query_size" (resource, level = none) Pure;
        QueryLevels "query_levels" (texture) Pure;
        QuerySamples "query_samples" (texture) Pure;
        QueryStride "query_stride" (buffer) Pure;
        QuerySamplePosition "query_sample_position" (texture, index) Pure Dxil;
        /// Gives the old count.
        IncrementCounter "increment_counter" (buffer) Writes;
        /// Gives the new count.
        DecrementCounter "decrement_counter" (buffer) Writes;
        /// A resource or sampler from its descriptor heap. Immediate: 1 if it is globally coherent.
        FromHeap "from_heap" (index) Pure;
    }
    Pixel {
        Ddx "ddx" (x) Convergent;
        Ddy "ddy" (x) Convergent;
        DdxCoarse "ddx_coarse" (x) Convergent;
        DdyCoarse "ddy_coarse" (x) Convergent;
        DdxFine "ddx_fine" (x) Convergent;
        DdyFine "ddy_fine" (x) Convergent;
        Fwidth "fwidth" (x) Convergent Spirv;
        /// The lane goes on as a helper, or stops.
        Discard "discard" (condition) Writes;
        IsHelperLane "is_helper_lane" () Convergent;
        /// Like the next three, takes a pointer to an input or a part of one.
        EvaluateAtCentroid "evaluate_at_centroid" (input) Pure;
        EvaluateAtSample "evaluate_at_sample" (input, sample) Pure;
        EvaluateSnapped "evaluate_snapped" (input, offset) Pure;
        AttributeAtVertex "attribute_at_vertex" (input, vertex) Pure;
        RenderTargetSampleCount "render_target_sample_count" () Pure Dxil;
        RenderTargetSamplePosition "render_target_sample_position" (index) Pure Dxil;
    }
    Barrier {
        GroupMemoryBarrier "group_memory_barrier" () Synchronizes;
        GroupMemoryBarrierWithGroupSync "group_memory_barrier_with_group_sync" () Synchronizes;
        DeviceMemoryBarrier "device_memory_barrier" () Synchronizes;
        DeviceMemoryBarrierWithGroupSync "device_memory_barrier_with_group_sync" () Synchronizes;
        AllMemoryBarrier "all_memory_barrier" () Synchronizes;
        AllMemoryBarrierWithGroupSync "all_memory_barrier_with_group_sync" () Synchronizes;
        /// The operands are constant `MEMORY_TYPE_FLAG`s and `BARRIER_SEMANTIC_FLAG`s.
        MemoryTypeBarrier "memory_type_barrier" (memory, semantics) Synchronizes;
        ResourceBarrier "resource_barrier" (resource, semantics) Synchronizes;
        /// Waits for the other control points of a hull shader's patch.
        PatchBarrier "patch_barrier" () Synchronizes Spirv;
    }
    Wave {
        WaveIsFirstLane "wave_is_first_lane" () Convergent;
        WaveLaneIndex "wave_lane_index" () Pure;
        WaveLaneCount "wave_lane_count" () Pure;
        WaveAnyTrue "wave_any_true" (x) Convergent;
        WaveAllTrue "wave_all_true" (x) Convergent;
        /// By component.
        WaveAllEqual "wave_all_equal" (x) Convergent;
        WaveBallot "wave_ballot" (x) Convergent;
        WaveReadLaneAt "wave_read_lane_at" (x, lane) Convergent;
        WaveReadLaneFirst "wave_read_lane_first" (x) Convergent;
        WaveCountBits "wave_count_bits" (x) Convergent;
        WaveSum "wave_sum" (x) Convergent;
        WaveProduct "wave_product" (x) Convergent;
        WaveBitAnd "wave_bit_and" (x) Convergent;
        WaveBitOr "wave_bit_or" (x) Convergent;
        WaveBitXor "wave_bit_xor" (x) Convergent;
        WaveMin "wave_min" (x) Convergent;
        WaveMax "wave_max" (x) Convergent;
        WavePrefixCountBits "wave_prefix_count_bits" (x) Convergent;
        WavePrefixSum "wave_prefix_sum" (x) Convergent;
        WavePrefixProduct "wave_prefix_product" (x) Convergent;
        WaveMatch "wave_match" (x) Convergent;
        WaveMultiPrefixSum "wave_multi_prefix_sum" (x, mask) Convergent;
        WaveMultiPrefixProduct "wave_multi_prefix_product" (x, mask) Convergent;
        WaveMultiPrefixBitAnd "wave_multi_prefix_bit_and" (x, mask) Convergent;
        WaveMultiPrefixBitOr "wave_multi_prefix_bit_or" (x, mask) Convergent;
        WaveMultiPrefixBitXor "wave_multi_prefix_bit_xor" (x, mask) Convergent;
        WaveMultiPrefixCountBits "wave_multi_prefix_count_bits" (x, mask) Convergent Dxil;
        QuadReadLaneAt "quad_read_lane_at" (x, lane) Convergent;
        QuadReadAcrossX "quad_read_across_x" (x) Convergent;
        QuadReadAcrossY "quad_read_across_y" (x) Convergent;
        QuadReadAcrossDiagonal "quad_read_across_diagonal" (x) Convergent;
        QuadAny "quad_any" (x) Convergent;
        QuadAll "quad_all" (x) Convergent;
    }
    Primitive {
        /// Emits what the outputs of a stream hold, and leaves them undefined. Immediate: the stream.
        EmitVertex "emit_vertex" () Writes;
        /// Immediate: the stream.
        EndPrimitive "end_primitive" () Writes;
        /// The hull shader's [`Partitioning`](crate::Partitioning), by position. Lowering folds it.
        Partitioning "partitioning" () Pure;
        SetMeshOutputCounts "set_mesh_output_counts" (vertices, primitives) Writes;
        /// `payload` points to a whole global: a `MeshPayload` on SPIR-V, and on DXIL that or a `Workgroup`.
        /// On SPIR-V it ends the invocation.
        DispatchMesh "dispatch_mesh" (x, y, z, payload) Synchronizes;
    }
    RayTracing {
        /// `payload` points to a whole global, a `RayData::OutgoingPayload`, which the op reads and writes.
        TraceRay "trace_ray" (scene, flags, mask, hit_group_offset, hit_group_stride, miss_index, origin, t_min, direction, t_max, payload) Synchronizes;
        /// Likewise with a `RayData::OutgoingCallable`.
        CallShader "call_shader" (index, payload) Synchronizes;
        /// Likewise with a `RayData::ReportedAttributes`.
        ReportHit "report_hit" (t, kind, payload) Synchronizes;
        /// Ends the invocation, as does the next.
        IgnoreHit "ignore_hit" () Synchronizes;
        AcceptHitAndEndSearch "accept_hit_and_end_search" () Synchronizes;
        LaunchIndex "launch_index" () Pure;
        LaunchSize "launch_size" () Pure;
        /// A reported hit changes it.
        RayTCurrent "ray_t_current" () Convergent;
        HitKind "hit_kind" () Pure;
    }
    RayState {
        /// Each op of this family tells of the shader's own ray or, given a pointer to one, of a `RayQuery`;
        /// or, given one, of a `HitObject`.
        /// `committed` is a constant bool that picks the committed hit over the candidate.
        RayFlags "ray_flags" (query = none) Convergent;
        RayTMin "ray_t_min" (query = none) Convergent;
        WorldRayOrigin "world_ray_origin" (query = none) Convergent;
        WorldRayDirection "world_ray_direction" (query = none) Convergent;
        ObjectRayOrigin "object_ray_origin" (query = none, committed = none) Convergent;
        ObjectRayDirection "object_ray_direction" (query = none, committed = none) Convergent;
        /// A `float4x3`, as is the next.
        ObjectToWorld "object_to_world" (query = none, committed = none) Convergent;
        WorldToObject "world_to_object" (query = none, committed = none) Convergent;
        /// The position in the top-level structure.
        InstanceIndex "instance_index" (query = none, committed = none) Convergent;
        /// The number that the application gave the instance.
        InstanceId "instance_id" (query = none, committed = none) Convergent;
        GeometryIndex "geometry_index" (query = none, committed = none) Convergent;
        PrimitiveIndex "primitive_index" (query = none, committed = none) Convergent;
    }
    RayQuery {
        /// `query` points to a variable, which stays in memory. `flags` includes those of its type.
        QueryStart "query_start" (query, scene, flags, mask, origin, t_min, direction, t_max) Writes;
        QueryProceed "query_proceed" (query) Writes;
        QueryAbort "query_abort" (query) Writes;
        QueryCommitTriangle "query_commit_triangle" (query) Writes;
        QueryCommitProcedural "query_commit_procedural" (query, t) Writes;
        /// A `COMMITTED_STATUS` or a `CANDIDATE_TYPE`.
        QueryHitType "query_hit_type" (query, committed) Convergent;
        QueryHitT "query_hit_t" (query, committed) Convergent;
        QueryFrontFace "query_front_face" (query, committed) Convergent;
        QueryBarycentrics "query_barycentrics" (query, committed) Convergent;
        QueryHitGroupOffset "query_hit_group_offset" (query, committed) Convergent;
        QueryProceduralNonOpaque "query_procedural_non_opaque" (query) Convergent;
    }
    HitObject {
        HitNop "hit_nop" () Pure;
        HitMiss "hit_miss" (flags, miss_index, origin, t_min, direction, t_max) Pure;
        /// `payload` points to a `RayData::ReportedAttributes`.
        HitFromQuery "hit_from_query" (query, kind = none, payload = none) Synchronizes;
        /// Like the next, takes its payload as `TraceRay` does.
        HitTrace "hit_trace" (scene, flags, mask, hit_group_offset, hit_group_stride, miss_index, origin, t_min, direction, t_max, payload) Synchronizes;
        HitInvoke "hit_invoke" (hit, payload) Synchronizes;
        HitIsMiss "hit_is_miss" (hit) Pure;
        HitIsHit "hit_is_hit" (hit) Pure;
        HitIsNop "hit_is_nop" (hit) Pure;
        HitT "hit_t" (hit) Pure;
        HitObjectKind "hit_object_kind" (hit) Pure;
        HitTableIndex "hit_table_index" (hit) Pure;
        HitWithTableIndex "hit_with_table_index" (hit, index) Pure;
        HitRootConstant "hit_root_constant" (hit, offset) Pure;
        /// Writes to `payload`, which points to a `RayData::ReportedAttributes`.
        HitAttributes "hit_attributes" (hit, payload) Synchronizes;
        ReorderThread "reorder_thread" (hit, hint = none, hint_bits = none) Synchronizes;
    }
    Node {
        NodeInput "node_input" () Pure;
        /// Immediate: which of the node's outputs.
        NodeOutput "node_output" () Pure;
        /// An element of an array of outputs.
        NodeOutputAt "node_output_at" (outputs, index) Pure;
        NodeOutputIsValid "node_output_is_valid" (output) Pure;
        /// For the thread or for the group, as the result's type says.
        AllocateRecords "allocate_records" (output, count) Synchronizes;
        /// `per_thread` is a constant.
        IncrementOutputCount "increment_output_count" (output, count, per_thread) Synchronizes;
        OutputComplete "output_complete" (records) Synchronizes;
        RecordCount "record_count" (records) Pure;
        FinishedSharing "finished_sharing" (records) Synchronizes;
        RemainingRecursionLevels "remaining_recursion_levels" () Pure;
    }
    Vulkan {
        /// Immediate: the opcode. The operands are the extended set's name as a text constant (or none), a `U32`
        /// with a bit for each argument that is a literal, and the arguments.
        SpirvInstruction "spirv_instruction" (..) Synchronizes Spirv;
        /// Its operands must be constants, which it gives the entry point as literals; the next gives them as ids.
        SpirvMode "spirv_mode" (mode, first = none, second = none, third = none) Writes Spirv;
        SpirvModeId "spirv_mode_id" (mode, first = none, second = none, third = none) Writes Spirv;
        DebugBreak "debug_break" () Writes;
        ReadClock "read_clock" (scope) Writes Spirv;
        /// A text constant, then its arguments.
        Print "print" (..) Writes Spirv;
    }
}
