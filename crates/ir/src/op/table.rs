//! The op table.
//!
//! A row reads `Op "name" (operand: Kind, optional: Kind = none) -> Kind, Effects` and may end with the clauses
//! `stages(..)`, `since(minor shader model)` and `only(target)`. `(..)` stands for any number of operands.

use super::{Effects, Kind, Operand, Row};
use crate::Target::{Dxil, Spirv};
use crate::{Availability, Stages};

macro_rules! operands {
    (..) => { None };
    ($($name:ident: $kind:ident $(= $none:ident)?),*) => {
        Some(&[$(Operand {
            name: stringify!($name),
            kind: Kind::$kind,
            is_optional: !concat!($(stringify!($none))?).is_empty(),
        }),*])
    };
}

macro_rules! ops {
    ($($family:ident { $(
        $(#[$doc:meta])*
        $op:ident $name:literal ($($operands:tt)*) -> $result:ident, $effects:ident $(, $clause:ident($value:expr))*;
    )* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Op { $($($(#[$doc])* $op,)*)* }

        /// Ops that passes and back ends treat alike.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Family { $($family),* }

        /// The ops of each family as an enum of their own, so that a function for one family can list them all.
        pub mod family {
            $(#[derive(Debug, Clone, Copy, PartialEq, Eq)]
            pub enum $family { $($op),* })*
        }

        /// An op as a member of its family.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum InFamily { $($family(family::$family)),* }

        pub(super) static ROWS: &[Row] = &[$($(Row {
            name: $name,
            family: Family::$family,
            operands: operands!($($operands)*),
            result: Kind::$result,
            effects: Effects::$effects,
            availability: Availability::EVERYWHERE,
        }$(.$clause($value))*,)*)*];

        impl Op {
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Self::$op),)*)* _ => None }
            }

            #[inline]
            pub fn in_family(self) -> InFamily {
                match self { $($(Self::$op => InFamily::$family(family::$family::$op),)*)* }
            }
        }
    };
}

ops! {
    Structure {
        /// A parameter of the function or of a label. It is in no region. Immediate: a [`Passing`](crate::Passing).
        Parameter "parameter" () -> Custom, Pure;
        /// Immediate: a [`ConstructId`](crate::ConstructId).
        Control "control" (..) -> Custom, Control;
        /// Immediate: a [`FunctionId`](crate::FunctionId).
        Call "call" (..) -> Custom, Synchronizes;
        /// A call of another library's function: its link name as a text constant, then the arguments.
        CallImport "call_import" (..) -> Custom, Synchronizes;
        /// Tells a debugger that a part of a variable is this value, lives behind this pointer, or has no value.
        /// Immediate: which part.
        Declare "declare" (value: Any) -> Void, Pure;
        /// Tells a debugger that a statement starts, or goes on after a call.
        Stop "stop" () -> Void, Pure;
        /// Its operand, which is to be computed without inexact rewrites.
        Precise "precise" (value: Any) -> Same, Pure;
        /// Its operand, which may differ between lanes when it picks a resource.
        NonUniform "non_uniform" (index: Any) -> Same, Pure;
    }
    Aggregate {
        /// One operand for each component, row, element or member.
        Construct "construct" (..) -> Custom, Pure;
        /// Immediate: the index.
        Extract "extract" (aggregate: Any) -> Custom, Pure;
        /// Immediate: the index.
        Insert "insert" (aggregate: Any, value: Any) -> Custom, Pure;
        /// Of a vector, matrix or array.
        ExtractDynamic "extract_dynamic" (aggregate: Any, index: Integer) -> Custom, Pure;
        /// Immediate: [`Components`](crate::Components). The result is a vector.
        Swizzle "swizzle" (vector: Numbers) -> Custom, Pure;
        /// A vector condition picks by component; a scalar one picks a value of any type.
        Select "select" (condition: Bools, then: Any, otherwise: Any) -> Custom, Pure;
    }
    Memory {
        /// A pointer to new memory that lives to the end of its region.
        Variable "variable" () -> Pointer, Allocates;
        /// A pointer to a component, row, element or member. A member's index is a `U32` constant.
        Access "access" (pointer: Pointer, index: Integer) -> Custom, Pure;
        /// A pointer to a struct or an array whose parts live apart, as those of a shader's inputs do. Each operand
        /// points to one part. The optimiser resolves this op and the next.
        Combine "combine" (..) -> Custom, Pure;
        /// A pointer to an array of structs that lives as a struct of arrays. Operand `j` points to an array whose
        /// element `i` is part `j` of this one's element `i`.
        Interleave "interleave" (..) -> Custom, Pure;
        Load "load" (pointer: Pointer) -> Pointee, Reads;
        Store "store" (pointer: Pointer, value: Pointee) -> Void, Writes;
        /// A pointer to a constant or texture buffer's struct, or the array in a structured buffer or node records.
        /// Immediate: [`LOADED_MATRICES`](crate::LOADED_MATRICES), or 0.
        BufferContents "buffer_contents" (buffer: Resource) -> Pointer, Pure;
        /// A pointer, of any type, into a byte-address buffer. Immediate: 1 if a lone matrix is row-major.
        BufferAt "buffer_at" (buffer: Resource, offset: Integer) -> Pointer, Pure;
        /// A pointer that only atomics take.
        TexelAt "texel_at" (texture: Texture, position: Integers, sample: Integer = none) -> Pointer, Pure;
        /// A pointer, of any type, to a Vulkan device address: a `U64` or a `vk::BufferPointer`. The alignment is a
        /// constant.
        AddressAt "address_at" (address: Any, alignment: U32 = none) -> Pointer, Pure, only(Spirv);
        /// Of a buffer. Gives the value and a residency status.
        LoadWithStatus "load_with_status" (pointer: Pointer) -> Custom, Reads;
    }
    Atomic {
        /// Like all atomics, gives the old value.
        AtomicAdd "atomic_add" (destination: Pointer, value: Pointee) -> Pointee, Writes;
        AtomicAnd "atomic_and" (destination: Pointer, value: Pointee) -> Pointee, Writes;
        AtomicOr "atomic_or" (destination: Pointer, value: Pointee) -> Pointee, Writes;
        AtomicXor "atomic_xor" (destination: Pointer, value: Pointee) -> Pointee, Writes;
        /// Like the next, compares as its value's type says, whose sign may differ from the memory's.
        AtomicMin "atomic_min" (destination: Pointer, value: Numbers) -> Numbers, Writes;
        AtomicMax "atomic_max" (destination: Pointer, value: Numbers) -> Numbers, Writes;
        AtomicExchange "atomic_exchange" (destination: Pointer, value: Pointee) -> Pointee, Writes;
        /// Floats compare as bits.
        AtomicCompareExchange "atomic_compare_exchange" (destination: Pointer, compare: Pointee, value: Pointee)
            -> Pointee, Writes;
    }
    Arithmetic {
        /// To the result's component type. To bool is `!= 0`.
        Convert "convert" (x: Numbers) -> SameShape, Pure;
        /// Between components of one width.
        Bitcast "bitcast" (x: Numbers) -> SameShape, Pure;
        Negate "negate" (x: Numbers) -> Same, Pure;
        /// Of bools, or of an integer's bits.
        Not "not" (x: Bits) -> Same, Pure;
        Add "add" (x: Numbers, y: Same) -> Same, Pure;
        Subtract "subtract" (x: Numbers, y: Same) -> Same, Pure;
        Multiply "multiply" (x: Numbers, y: Same) -> Same, Pure;
        Divide "divide" (x: Numbers, y: Same) -> Same, Pure;
        /// With the sign of `x`.
        Remainder "remainder" (x: Numbers, y: Same) -> Same, Pure;
        And "and" (x: Bits, y: Same) -> Same, Pure;
        Or "or" (x: Bits, y: Same) -> Same, Pure;
        Xor "xor" (x: Bits, y: Same) -> Same, Pure;
        /// The count is taken modulo the width of `x`.
        ShiftLeft "shift_left" (x: Integers, count: Same) -> Same, Pure;
        ShiftRight "shift_right" (x: Integers, count: Same) -> Same, Pure;
        Equal "equal" (x: Numbers, y: Same) -> BoolShape, Pure;
        /// The one comparison that is true of NaN.
        NotEqual "not_equal" (x: Numbers, y: Same) -> BoolShape, Pure;
        Less "less" (x: Numbers, y: Same) -> BoolShape, Pure;
        LessEqual "less_equal" (x: Numbers, y: Same) -> BoolShape, Pure;
        Greater "greater" (x: Numbers, y: Same) -> BoolShape, Pure;
        GreaterEqual "greater_equal" (x: Numbers, y: Same) -> BoolShape, Pure;
    }
    Math {
        Abs "abs" (x: Numbers) -> Same, Pure;
        /// Of a number and NaN, the number; `Max` too.
        Min "min" (x: Numbers, y: Same) -> Same, Pure;
        Max "max" (x: Numbers, y: Same) -> Same, Pure;
        Clamp "clamp" (x: Numbers, low: Same, high: Same) -> Same, Pure, only(Spirv);
        Saturate "saturate" (x: Floats) -> Same, Pure;
        /// -1, 0 or 1, in the result's component type.
        Sign "sign" (x: Numbers) -> SameShape, Pure, only(Spirv);
        Floor "floor" (x: Floats) -> Same, Pure;
        Ceil "ceil" (x: Floats) -> Same, Pure;
        /// Halves go to even.
        Round "round" (x: Floats) -> Same, Pure;
        Trunc "trunc" (x: Floats) -> Same, Pure;
        Frac "frac" (x: Floats) -> Same, Pure;
        Sqrt "sqrt" (x: Floats) -> Same, Pure;
        Rsqrt "rsqrt" (x: Floats) -> Same, Pure;
        Exp "exp" (x: Floats) -> Same, Pure, only(Spirv);
        Exp2 "exp2" (x: Floats) -> Same, Pure;
        Log "log" (x: Floats) -> Same, Pure, only(Spirv);
        Log2 "log2" (x: Floats) -> Same, Pure;
        /// `x` may be negative only if `y` is the constant 2.
        Pow "pow" (x: Floats, y: Same) -> Same, Pure, only(Spirv);
        Sin "sin" (x: Floats) -> Same, Pure;
        Cos "cos" (x: Floats) -> Same, Pure;
        Tan "tan" (x: Floats) -> Same, Pure;
        Asin "asin" (x: Floats) -> Same, Pure;
        Acos "acos" (x: Floats) -> Same, Pure;
        Atan "atan" (x: Floats) -> Same, Pure;
        Atan2 "atan2" (y: Floats, x: Same) -> Same, Pure, only(Spirv);
        Sinh "sinh" (x: Floats) -> Same, Pure;
        Cosh "cosh" (x: Floats) -> Same, Pure;
        Tanh "tanh" (x: Floats) -> Same, Pure;
        /// Fused or not.
        Mad "mad" (x: Numbers, y: Same, z: Same) -> Same, Pure;
        Fma "fma" (x: Floats, y: Same, z: Same) -> Same, Pure;
        Lerp "lerp" (x: Floats, y: Same, t: Same) -> Same, Pure, only(Spirv);
        Step "step" (edge: Floats, x: Same) -> Same, Pure, only(Spirv);
        Smoothstep "smoothstep" (low: Floats, high: Same, x: Same) -> Same, Pure, only(Spirv);
        IsNan "is_nan" (x: Floats) -> BoolShape, Pure;
        IsInf "is_inf" (x: Floats) -> BoolShape, Pure;
        IsFinite "is_finite" (x: Floats) -> BoolShape, Pure, only(Dxil);
        CountBits "count_bits" (x: Integers) -> U32Shape, Pure;
        /// Counted from the lowest bit. Of a negative number, the highest zero.
        FirstBitHigh "first_bit_high" (x: Integers) -> U32Shape, Pure;
        FirstBitLow "first_bit_low" (x: Integers) -> U32Shape, Pure;
        ReverseBits "reverse_bits" (x: Integers) -> Same, Pure;
        /// From the low 16 bits of a `U32`.
        HalfToFloat "half_to_float" (x: Integers) -> SameShape, Pure;
        FloatToHalf "float_to_half" (x: Floats) -> U32Shape, Pure;
        MakeDouble "make_double" (low: Integers, high: Same) -> SameShape, Pure;
        /// The low 32 bits.
        DoubleLow "double_low" (x: Floats) -> U32Shape, Pure;
        DoubleHigh "double_high" (x: Floats) -> U32Shape, Pure;
    }
    Geometry {
        /// Of float or integer vectors.
        Dot "dot" (x: Numbers, y: Same) -> Component, Pure;
        /// Of a vector.
        Any "any" (x: Bools) -> Bool, Pure;
        All "all" (x: Bools) -> Bool, Pure;
        Cross "cross" (x: Floats, y: Same) -> Same, Pure, only(Spirv);
        Length "length" (x: Floats) -> Component, Pure, only(Spirv);
        Distance "distance" (x: Floats, y: Same) -> Component, Pure, only(Spirv);
        Normalize "normalize" (x: Floats) -> Same, Pure, only(Spirv);
        Reflect "reflect" (incident: Floats, normal: Same) -> Same, Pure, only(Spirv);
        Refract "refract" (incident: Floats, normal: Same, ratio: Component) -> Same, Pure, only(Spirv);
        /// HLSL's `mul` of a matrix with a vector or another matrix. The optimiser spells out this op and the next for
        /// the matrices that the target lacks.
        MatrixMultiply "matrix_multiply" (x: Any, y: Any) -> Custom, Pure;
        Transpose "transpose" (x: Matrix) -> Custom, Pure;
        /// Of a float matrix, at least 2x2.
        Determinant "determinant" (x: Matrix) -> Component, Pure, only(Spirv);
        /// Signed if `sum` is.
        Dot4AddPacked "dot4_add_packed" (x: U32, y: U32, sum: Integer) -> Integer, Pure, since(4);
        Dot2Add "dot2_add" (x: Floats, y: Same, sum: F32) -> F32, Pure, since(4), only(Dxil);
        Msad "msad" (reference: U32, source: U32, sum: U32) -> U32, Pure, only(Dxil);
        /// Signed if the result is.
        Unpack4x8 "unpack4x8" (packed: Integer) -> Integers, Pure, since(6), only(Dxil);
        Pack4x8 "pack4x8" (x: Integers) -> Integer, Pure, since(6);
        Pack4x8ClampSigned "pack4x8_clamp_signed" (x: Integers) -> Integer, Pure, since(6), only(Dxil);
        Pack4x8ClampUnsigned "pack4x8_clamp_unsigned" (x: Integers) -> Integer, Pure, since(6), only(Dxil);
    }
    Image {
        Sample "sample" (texture: Texture, sampler: Sampler = none, location: Floats, compare: F32 = none,
            bias: F32 = none, offset: TexelOffset = none, clamp: F32 = none)
            -> Texel, Convergent, stages(Stages::QUADS);
        /// With a level or gradients.
        SampleExplicit "sample_explicit" (texture: Texture, sampler: Sampler = none, location: Floats,
            compare: F32 = none, level: F32 = none, ddx: Floats = none, ddy: Floats = none,
            offset: TexelOffset = none, clamp: F32 = none) -> Texel, Pure;
        SampleCompareLevelZero "sample_compare_level_zero" (texture: Texture, sampler: Sampler = none,
            location: Floats, compare: F32, offset: TexelOffset = none) -> Texel, Pure;
        Gather "gather" (texture: Texture, sampler: Sampler = none, location: Floats, channel: Channel,
            compare: F32 = none, offset: TexelOffset = none, offset2: TexelOffset = none,
            offset3: TexelOffset = none, offset4: TexelOffset = none) -> Texel, Pure;
        GatherRaw "gather_raw" (texture: Texture, sampler: Sampler, location: Floats, offset: TexelOffset = none)
            -> Texel, Pure, since(7);
        TexelLoad "texel_load" (texture: Texture, position: Integers = none, level: Integer = none,
            sample: Integer = none, offset: TexelOffset = none) -> Texel, Reads;
        TexelStore "texel_store" (texture: Texture, position: Integers, sample: Integer = none, value: Texel)
            -> Void, Writes;
        WriteFeedback "write_feedback" (feedback: Texture, texture: Any, sampler: Sampler, location: Floats,
            bias: F32 = none, level: F32 = none, ddx: F32x2 = none, ddy: F32x2 = none, clamp: F32 = none)
            -> Void, Synchronizes, since(5), only(Dxil);
        IsResident "is_resident" (status: U32) -> Bool, Pure;
        QueryLod "query_lod" (texture: Texture, sampler: Sampler = none, location: Floats)
            -> F32, Convergent, stages(Stages::QUADS);
        QueryLodUnclamped "query_lod_unclamped" (texture: Texture, sampler: Sampler = none, location: Floats)
            -> F32, Convergent, stages(Stages::QUADS);
        /// `U32`s: a texture's size with its layers, a buffer's elements, or a byte-address buffer's bytes.
        QuerySize "query_size" (resource: Resource, level: U32 = none) -> Integers, Pure;
        QueryLevels "query_levels" (texture: Texture) -> U32, Pure;
        QuerySamples "query_samples" (texture: Texture) -> U32, Pure;
        QueryStride "query_stride" (buffer: Resource) -> U32, Pure;
        QuerySamplePosition "query_sample_position" (texture: Texture, index: Integer) -> F32x2, Pure, only(Dxil);
        /// Gives the old count.
        IncrementCounter "increment_counter" (buffer: Resource) -> U32, Writes;
        /// Gives the new count.
        DecrementCounter "decrement_counter" (buffer: Resource) -> U32, Writes;
        /// A resource or sampler from its descriptor heap. Immediate: 1 if it is `globallycoherent`, and 2 if it is
        /// `reordercoherent`.
        FromHeap "from_heap" (index: Integer) -> Resource, Pure, since(6);
    }
    Pixel {
        Ddx "ddx" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        Ddy "ddy" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        DdxCoarse "ddx_coarse" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        DdyCoarse "ddy_coarse" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        DdxFine "ddx_fine" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        DdyFine "ddy_fine" (x: Floats) -> Same, Convergent, stages(Stages::QUADS);
        Fwidth "fwidth" (x: Floats) -> Same, Convergent, stages(Stages::QUADS), only(Spirv);
        /// The lane goes on as a helper, or stops.
        Discard "discard" (condition: Bool) -> Void, Writes, stages(Stages::PIXEL);
        IsHelperLane "is_helper_lane" () -> Bool, Convergent;
        EvaluateAtCentroid "evaluate_at_centroid" (input: Input) -> Numbers, Pure, stages(Stages::PIXEL);
        EvaluateAtSample "evaluate_at_sample" (input: Input, sample: U32) -> Numbers, Pure, stages(Stages::PIXEL);
        EvaluateSnapped "evaluate_snapped" (input: Input, offset: Integers) -> Numbers, Pure, stages(Stages::PIXEL);
        AttributeAtVertex "attribute_at_vertex" (input: Input, vertex: U32)
            -> Numbers, Pure, stages(Stages::PIXEL), since(1);
        RenderTargetSampleCount "render_target_sample_count" () -> U32, Pure, stages(Stages::PIXEL), only(Dxil);
        RenderTargetSamplePosition "render_target_sample_position" (index: Integer)
            -> F32x2, Pure, stages(Stages::PIXEL), only(Dxil);
    }
    Barrier {
        /// [`Barrier::of`](crate::Barrier::of) says what each op of this family orders.
        GroupMemoryBarrier "group_memory_barrier" () -> Void, Synchronizes, stages(Stages::GROUPS);
        GroupMemoryBarrierWithGroupSync "group_memory_barrier_with_group_sync" ()
            -> Void, Synchronizes, stages(Stages::GROUPS);
        DeviceMemoryBarrier "device_memory_barrier" () -> Void, Synchronizes;
        DeviceMemoryBarrierWithGroupSync "device_memory_barrier_with_group_sync" ()
            -> Void, Synchronizes, stages(Stages::GROUPS);
        AllMemoryBarrier "all_memory_barrier" () -> Void, Synchronizes, stages(Stages::GROUPS);
        AllMemoryBarrierWithGroupSync "all_memory_barrier_with_group_sync" ()
            -> Void, Synchronizes, stages(Stages::GROUPS);
        /// The operands are constant [`MemoryTypes`](crate::MemoryTypes) and
        /// [`BarrierSemantics`](crate::BarrierSemantics).
        MemoryTypeBarrier "memory_type_barrier" (memory: U32, semantics: U32) -> Void, Synchronizes, since(8);
        ResourceBarrier "resource_barrier" (resource: Any, semantics: U32) -> Void, Synchronizes, since(8);
        /// Waits for the other control points of a hull shader's patch.
        PatchBarrier "patch_barrier" () -> Void, Synchronizes, only(Spirv);
    }
    Wave {
        WaveIsFirstLane "wave_is_first_lane" () -> Bool, Convergent;
        /// In a ray-tracing shader it may change whenever another shader has run.
        WaveLaneIndex "wave_lane_index" () -> U32, Pure;
        WaveLaneCount "wave_lane_count" () -> U32, Pure;
        /// The wave's number within its thread group.
        GroupWaveIndex "group_wave_index" () -> U32, Pure, stages(Stages::GROUPS), since(10);
        GroupWaveCount "group_wave_count" () -> U32, Pure, stages(Stages::GROUPS), since(10);
        WaveAnyTrue "wave_any_true" (x: Bool) -> Bool, Convergent;
        WaveAllTrue "wave_all_true" (x: Bool) -> Bool, Convergent;
        WaveAllEqual "wave_all_equal" (x: Numbers) -> BoolShape, Convergent;
        WaveBallot "wave_ballot" (x: Bool) -> U32x4, Convergent;
        WaveReadLaneAt "wave_read_lane_at" (x: Numbers, lane: Integer) -> Same, Convergent;
        WaveReadLaneFirst "wave_read_lane_first" (x: Numbers) -> Same, Convergent;
        WaveCountBits "wave_count_bits" (x: Bool) -> U32, Convergent;
        WaveSum "wave_sum" (x: Numbers) -> Same, Convergent;
        WaveProduct "wave_product" (x: Numbers) -> Same, Convergent;
        WaveBitAnd "wave_bit_and" (x: Bits) -> Same, Convergent;
        WaveBitOr "wave_bit_or" (x: Bits) -> Same, Convergent;
        WaveBitXor "wave_bit_xor" (x: Bits) -> Same, Convergent;
        WaveMin "wave_min" (x: Numbers) -> Same, Convergent;
        WaveMax "wave_max" (x: Numbers) -> Same, Convergent;
        WavePrefixCountBits "wave_prefix_count_bits" (x: Bool) -> U32, Convergent;
        WavePrefixSum "wave_prefix_sum" (x: Numbers) -> Same, Convergent;
        WavePrefixProduct "wave_prefix_product" (x: Numbers) -> Same, Convergent;
        WaveMatch "wave_match" (x: Numbers) -> U32x4, Convergent, since(5);
        WaveMultiPrefixSum "wave_multi_prefix_sum" (x: Numbers, mask: U32x4) -> Same, Convergent, since(5);
        WaveMultiPrefixProduct "wave_multi_prefix_product" (x: Numbers, mask: U32x4) -> Same, Convergent, since(5);
        WaveMultiPrefixBitAnd "wave_multi_prefix_bit_and" (x: Bits, mask: U32x4) -> Same, Convergent, since(5);
        WaveMultiPrefixBitOr "wave_multi_prefix_bit_or" (x: Bits, mask: U32x4) -> Same, Convergent, since(5);
        WaveMultiPrefixBitXor "wave_multi_prefix_bit_xor" (x: Bits, mask: U32x4) -> Same, Convergent, since(5);
        WaveMultiPrefixCountBits "wave_multi_prefix_count_bits" (x: Bool, mask: U32x4)
            -> U32, Convergent, since(5), only(Dxil);
        QuadReadLaneAt "quad_read_lane_at" (x: Numbers, lane: Integer) -> Same, Convergent, stages(Stages::QUADS);
        QuadReadAcrossX "quad_read_across_x" (x: Numbers) -> Same, Convergent, stages(Stages::QUADS);
        QuadReadAcrossY "quad_read_across_y" (x: Numbers) -> Same, Convergent, stages(Stages::QUADS);
        QuadReadAcrossDiagonal "quad_read_across_diagonal" (x: Numbers) -> Same, Convergent, stages(Stages::QUADS);
        QuadAny "quad_any" (x: Bool) -> Bool, Convergent, stages(Stages::QUADS);
        QuadAll "quad_all" (x: Bool) -> Bool, Convergent, stages(Stages::QUADS);
    }
    Primitive {
        /// Emits what the outputs of a stream hold, and leaves them undefined. Immediate: the stream.
        EmitVertex "emit_vertex" () -> Void, Writes, stages(Stages::GEOMETRY);
        /// Immediate: the stream.
        EndPrimitive "end_primitive" () -> Void, Writes, stages(Stages::GEOMETRY);
        /// The hull shader's [`Partitioning`](crate::Partitioning), by position. The optimiser folds it.
        Partitioning "partitioning" () -> U32, Pure, stages(Stages::HULL);
        SetMeshOutputCounts "set_mesh_output_counts" (vertices: U32, primitives: U32)
            -> Void, Writes, stages(Stages::MESH), since(5);
        /// `payload` is a `MeshPayload` or a `Workgroup` global. On some targets the op ends the invocation.
        DispatchMesh "dispatch_mesh" (x: U32, y: U32, z: U32, payload: Payload)
            -> Void, Synchronizes, stages(Stages::AMPLIFICATION), since(5);
    }
    RayTracing {
        /// `payload` is a `RayData::OutgoingPayload`, which the op reads and writes.
        TraceRay "trace_ray" (scene: Scene, flags: RayFlags, mask: U32, hit_group_offset: U32, hit_group_stride: U32,
            miss_index: U32, origin: F32x3, t_min: F32, direction: F32x3, t_max: F32, payload: Payload)
            -> Void, Synchronizes, stages(Stages::TRACERS), since(3);
        /// Likewise with a `RayData::OutgoingCallable`.
        CallShader "call_shader" (index: U32, payload: Payload) -> Void, Synchronizes, stages(Stages::CALLERS), since(3);
        /// Likewise with a `RayData::ReportedAttributes`.
        ReportHit "report_hit" (t: F32, kind: U32, payload: Payload)
            -> Bool, Synchronizes, stages(Stages::INTERSECTION.or(Stages::EXPORT)), since(3);
        /// Ends the invocation, as does the next.
        IgnoreHit "ignore_hit" () -> Void, Synchronizes, stages(Stages::ANY_HIT), since(3);
        AcceptHitAndEndSearch "accept_hit_and_end_search" () -> Void, Synchronizes, stages(Stages::ANY_HIT), since(3);
        LaunchIndex "launch_index" () -> U32x3, Pure, stages(Stages::RAY_TRACING), since(3);
        LaunchSize "launch_size" () -> U32x3, Pure, stages(Stages::RAY_TRACING), since(3);
        /// A reported hit changes it.
        RayTCurrent "ray_t_current" () -> F32, Convergent, stages(Stages::WITH_RAY), since(3);
        HitKind "hit_kind" () -> U32, Pure, stages(Stages::WITH_HIT), since(3);
    }
    RayState {
        /// Each op of this family tells of the shader's own ray or, given one, of a `RayQuery` or a `HitObject`. The
        /// stages and models here are for the shader's own ray.
        RayFlags "ray_flags" (query: QueryOrHit = none) -> U32, Convergent, stages(Stages::WITH_RAY), since(3);
        RayTMin "ray_t_min" (query: QueryOrHit = none) -> F32, Convergent, stages(Stages::WITH_RAY), since(3);
        WorldRayOrigin "world_ray_origin" (query: QueryOrHit = none)
            -> F32x3, Convergent, stages(Stages::WITH_RAY), since(3);
        WorldRayDirection "world_ray_direction" (query: QueryOrHit = none)
            -> F32x3, Convergent, stages(Stages::WITH_RAY), since(3);
        ObjectRayOrigin "object_ray_origin" (query: QueryOrHit = none, committed: Committed = none)
            -> F32x3, Convergent, stages(Stages::WITH_OBJECT), since(3);
        ObjectRayDirection "object_ray_direction" (query: QueryOrHit = none, committed: Committed = none)
            -> F32x3, Convergent, stages(Stages::WITH_OBJECT), since(3);
        ObjectToWorld "object_to_world" (query: QueryOrHit = none, committed: Committed = none)
            -> F32x4x3, Convergent, stages(Stages::WITH_OBJECT), since(3);
        WorldToObject "world_to_object" (query: QueryOrHit = none, committed: Committed = none)
            -> F32x4x3, Convergent, stages(Stages::WITH_OBJECT), since(3);
        /// The position in the top-level structure.
        InstanceIndex "instance_index" (query: QueryOrHit = none, committed: Committed = none)
            -> U32, Convergent, stages(Stages::WITH_OBJECT), since(3);
        /// The number that the application gave the instance.
        InstanceId "instance_id" (query: QueryOrHit = none, committed: Committed = none)
            -> U32, Convergent, stages(Stages::WITH_OBJECT), since(3);
        GeometryIndex "geometry_index" (query: QueryOrHit = none, committed: Committed = none)
            -> U32, Convergent, stages(Stages::WITH_OBJECT), since(5);
        PrimitiveIndex "primitive_index" (query: QueryOrHit = none, committed: Committed = none)
            -> U32, Convergent, stages(Stages::WITH_OBJECT), since(3);
        ClusterId "cluster_id" (query: QueryOrHit = none, committed: Committed = none)
            -> U32, Convergent, stages(Stages::WITH_HIT), since(10);
        /// A struct or an array of three `F32x3`s.
        TrianglePositions "triangle_positions" (query: QueryOrHit = none, committed: Committed = none)
            -> Any, Convergent, stages(Stages::WITH_HIT), since(10);
    }
    RayQuery {
        /// `flags` includes those of the query's type.
        QueryStart "query_start" (query: Query, scene: Scene, flags: RayFlags, mask: U32, origin: F32x3, t_min: F32,
            direction: F32x3, t_max: F32) -> Void, Writes, since(5);
        QueryProceed "query_proceed" (query: Query) -> Bool, Writes, since(5);
        QueryAbort "query_abort" (query: Query) -> Void, Writes, since(5);
        QueryCommitTriangle "query_commit_triangle" (query: Query) -> Void, Writes, since(5);
        QueryCommitProcedural "query_commit_procedural" (query: Query, t: F32) -> Void, Writes, since(5);
        /// A `COMMITTED_STATUS` or a `CANDIDATE_TYPE`.
        QueryHitType "query_hit_type" (query: Query, committed: Committed) -> U32, Convergent, since(5);
        QueryHitT "query_hit_t" (query: Query, committed: Committed) -> F32, Convergent, since(5);
        QueryFrontFace "query_front_face" (query: Query, committed: Committed) -> Bool, Convergent, since(5);
        QueryBarycentrics "query_barycentrics" (query: Query, committed: Committed) -> F32x2, Convergent, since(5);
        QueryHitGroupOffset "query_hit_group_offset" (query: Query, committed: Committed) -> U32, Convergent, since(5);
        QueryProceduralNonOpaque "query_procedural_non_opaque" (query: Query) -> Bool, Convergent, since(5);
    }
    HitObject {
        HitNop "hit_nop" () -> Hit, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitMiss "hit_miss" (flags: RayFlags, miss_index: U32, origin: F32x3, t_min: F32, direction: F32x3, t_max: F32)
            -> Hit, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        /// `payload` is a `RayData::ReportedAttributes`.
        HitFromQuery "hit_from_query" (query: Any, kind: U32 = none, payload: Payload = none)
            -> Hit, Synchronizes, stages(Stages::TRACERS), since(9), only(Dxil);
        /// Like the next, takes its payload as `TraceRay` does.
        HitTrace "hit_trace" (scene: Scene, flags: RayFlags, mask: U32, hit_group_offset: U32, hit_group_stride: U32,
            miss_index: U32, origin: F32x3, t_min: F32, direction: F32x3, t_max: F32, payload: Payload)
            -> Hit, Synchronizes, stages(Stages::TRACERS), since(9), only(Dxil);
        HitInvoke "hit_invoke" (hit: Hit, payload: Payload)
            -> Void, Synchronizes, stages(Stages::TRACERS), since(9), only(Dxil);
        HitIsMiss "hit_is_miss" (hit: Hit) -> Bool, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitIsHit "hit_is_hit" (hit: Hit) -> Bool, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitIsNop "hit_is_nop" (hit: Hit) -> Bool, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitT "hit_t" (hit: Hit) -> F32, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitObjectKind "hit_object_kind" (hit: Hit) -> U32, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitTableIndex "hit_table_index" (hit: Hit) -> U32, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitWithTableIndex "hit_with_table_index" (hit: Hit, index: U32)
            -> Hit, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        HitRootConstant "hit_root_constant" (hit: Hit, offset: U32)
            -> U32, Pure, stages(Stages::TRACERS), since(9), only(Dxil);
        /// Writes to `payload`, which is a `RayData::ReportedAttributes`.
        HitAttributes "hit_attributes" (hit: Hit, payload: Payload)
            -> Void, Synchronizes, stages(Stages::TRACERS), since(9), only(Dxil);
        ReorderThread "reorder_thread" (hit: Hit, hint: U32 = none, hint_bits: U32 = none)
            -> Void, Synchronizes, stages(Stages::RAY_GENERATION.or(Stages::EXPORT)), since(9), only(Dxil);
    }
    Node {
        NodeInput "node_input" () -> Records, Pure, stages(Stages::NODE), since(8);
        /// Immediate: which of the node's outputs.
        NodeOutput "node_output" () -> Output, Pure, stages(Stages::NODE), since(8);
        /// An element of an array of outputs.
        NodeOutputAt "node_output_at" (outputs: Output, index: U32) -> Output, Pure, stages(Stages::NODE), since(8);
        NodeOutputIsValid "node_output_is_valid" (output: Output) -> Bool, Pure, stages(Stages::NODE), since(8);
        /// For the thread or for the group, as the result's type says.
        AllocateRecords "allocate_records" (output: Output, count: U32)
            -> Records, Synchronizes, stages(Stages::NODE), since(8);
        /// `per_thread` is a constant.
        IncrementOutputCount "increment_output_count" (output: Output, count: U32, per_thread: Bool)
            -> Void, Synchronizes, stages(Stages::NODE), since(8);
        OutputComplete "output_complete" (records: Records) -> Void, Synchronizes, stages(Stages::NODE), since(8);
        RecordCount "record_count" (records: Records) -> U32, Pure, stages(Stages::NODE), since(8);
        FinishedSharing "finished_sharing" (records: Records) -> Bool, Synchronizes, stages(Stages::NODE), since(8);
        RemainingRecursionLevels "remaining_recursion_levels" () -> U32, Pure, stages(Stages::NODE), since(8);
    }
    LinAlg {
        /// In this family `Numbers` are a vector, even of one component, and `Any` is a scalar. As with DXC, each
        /// op stays even if its result is unused, and so do the resources that feed it.
        LinAlgFill "linalg_fill" (value: Any)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        /// To the component type and the role of the result. `transposes` is a constant.
        LinAlgCopy "linalg_copy" (matrix: LinAlgMatrix, transposes: Bool)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgLoad "linalg_load" (buffer: Resource, offset: U32, stride: U32, layout: U32, alignment: U32)
            -> LinAlgMatrix, Synchronizes, since(10), only(Dxil);
        LinAlgStore "linalg_store" (matrix: LinAlgMatrix, buffer: Resource, offset: U32, stride: U32, layout: U32,
            alignment: U32) -> Void, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgAddToBuffer "linalg_add_to_buffer" (matrix: LinAlgMatrix, buffer: Resource, offset: U32, stride: U32,
            layout: U32, alignment: U32) -> Void, Synchronizes, since(10), only(Dxil);
        /// Like the next two, takes a groupshared array of scalars.
        LinAlgLoadShared "linalg_load_shared" (memory: Pointer, offset: U32, stride: U32, layout: U32)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgStoreShared "linalg_store_shared" (matrix: LinAlgMatrix, memory: Pointer, offset: U32, stride: U32,
            layout: U32) -> Void, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgAddToShared "linalg_add_to_shared" (matrix: LinAlgMatrix, memory: Pointer, offset: U32, stride: U32,
            layout: U32) -> Void, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        /// How many of the elements this thread holds. The next three ops number those.
        LinAlgLength "linalg_length" (matrix: LinAlgMatrix)
            -> U32, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgCoordinate "linalg_coordinate" (matrix: LinAlgMatrix, index: U32)
            -> Integers, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgElement "linalg_element" (matrix: LinAlgMatrix, index: U32)
            -> Any, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgWithElement "linalg_with_element" (matrix: LinAlgMatrix, index: U32, value: Any)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgAccumulatorLayout "linalg_accumulator_layout" () -> U32, Synchronizes, since(10), only(Dxil);
        LinAlgAdd "linalg_add" (x: LinAlgMatrix, y: LinAlgMatrix)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgMultiply "linalg_multiply" (x: LinAlgMatrix, y: LinAlgMatrix)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        LinAlgMultiplyAdd "linalg_multiply_add" (x: LinAlgMatrix, y: LinAlgMatrix, sum: LinAlgMatrix)
            -> LinAlgMatrix, Synchronizes, stages(Stages::COMPUTE), since(10), only(Dxil);
        /// A matrix times a vector. A format is the component type that the bits of a vector stand for.
        LinAlgTransform "linalg_transform" (matrix: LinAlgMatrix, is_signed: Bool, x: Numbers, format: U32)
            -> Numbers, Synchronizes, since(10), only(Dxil);
        LinAlgTransformAdd "linalg_transform_add" (matrix: LinAlgMatrix, is_signed: Bool, x: Numbers, format: U32,
            bias: Numbers, bias_format: U32) -> Numbers, Synchronizes, since(10), only(Dxil);
        LinAlgOuterProduct "linalg_outer_product" (x: Numbers, y: Numbers)
            -> LinAlgMatrix, Synchronizes, since(10), only(Dxil);
        LinAlgConvert "linalg_convert" (x: Numbers, from: U32, to: U32)
            -> Numbers, Synchronizes, since(10), only(Dxil);
        LinAlgAddVectorToBuffer "linalg_add_vector_to_buffer" (x: Numbers, buffer: Resource, offset: U32,
            alignment: U32) -> Void, Synchronizes, since(10), only(Dxil);
    }

    Debugger {
        IsDebuggerPresent "is_debugger_present" () -> Bool, Convergent, since(10), only(Dxil);
    }

    Vulkan {
        /// Immediate: the opcode. The operands are the extended set's name as a text constant (or none), a `U64`
        /// with a bit for each argument that is a literal, another with a bit for each resource that stands for its
        /// variable, and the arguments.
        SpirvInstruction "spirv_instruction" (..) -> Any, Synchronizes, only(Spirv);
        /// The same, for an instruction that is known to depend on its operands alone.
        SpirvValue "spirv_value" (..) -> Any, Pure, only(Spirv);
        /// Between the forms of a device address: a `vk::BufferPointer` of any type, a `U64` and two `U32`s.
        CastAddress "cast_address" (address: Any) -> Any, Pure, only(Spirv);
        /// Its operands must be constants, which it gives the entry point as literals; the next gives them as ids.
        SpirvMode "spirv_mode" (mode: U32, first: U32 = none, second: U32 = none, third: U32 = none)
            -> Void, Writes, only(Spirv);
        SpirvModeId "spirv_mode_id" (mode: U32, first: U32 = none, second: U32 = none, third: U32 = none)
            -> Void, Writes, only(Spirv);
        DebugBreak "debug_break" () -> Void, Writes, since(10);
        ReadClock "read_clock" (scope: U32) -> U64, Writes, only(Spirv);
        /// A text constant, then its arguments.
        Print "print" (..) -> Void, Writes, only(Spirv);
    }
}
