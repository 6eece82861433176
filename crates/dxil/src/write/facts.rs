//! What a function's code needs of a device, recorded as the code is written.
//!
//! The validator works these facts out again and rejects a shader that claims more than it uses, so they must be exact.
//! The writer makes some values before it knows of a use, such as all four components of a texel. Each fact is therefore
//! tied to the value that it is about, and counts only if that value is left when dead code has been removed.

use crate::counters::{Counter, Counters};
use crate::entry::{Port, Signatures};
use crate::features::model_for_flags;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use crate::shader::{BoundResource, FunctionFacts};
use hlslc_bitcode::{Live, TypeId, Value};
use hlslc_ir::Stages;
use std::ops::Range;

pub enum Fact {
    Flags(ShaderFlags),
    /// A sample at a level that is worked out, and whether it compares with a gradient or a bias. The validator takes
    /// the flag for that from a function's last such sample alone, and the least model from all.
    Sample(bool),
    /// The stages that have an operation, and the least minor version of shader model 6 that has it.
    Availability(Stages, u8),
    /// A handle to the resource at this place in `Shader::resources`.
    Handle(u32),
    /// A 64-bit atomic operation on such a resource.
    WideAtomic(u32),
    /// A read of these bytes of such a resource, which is a constant or texture buffer.
    Read(u32, Range<u32>),
    /// An access to a column of a signature's element, in a row that is constant or not.
    Column {
        port: Port,
        column: u32,
        is_indexed: bool,
    },
    /// What the value adds to a counter.
    Count(Counter, u32),
}

/// A global whose use is a fact about a function.
pub enum Global {
    /// With its size in bytes.
    GroupShared(u32),
    /// Another library's function, with its symbol.
    Import(String),
}

#[derive(Default)]
pub struct Recorder {
    /// Of the function that is being written.
    facts: Vec<(Value, Fact)>,
    /// Of the whole module, in the order of their declarations.
    globals: Vec<(Value, Global)>,
    /// Of all the functions that are finished.
    pub counters: Counters,
}

impl Recorder {
    pub fn record(&mut self, value: Value, fact: Fact) {
        self.facts.push((value, fact));
    }

    pub fn flag(&mut self, value: Value, flags: ShaderFlags) {
        if !flags.is_empty() {
            self.record(value, Fact::Flags(flags));
        }
    }

    /// Records that an instruction takes or gives a `ty`. The validator does not look inside vectors.
    #[inline]
    pub fn number(&mut self, instruction: Value, ty: TypeId) {
        match ty {
            TypeId::DOUBLE => self.flag(instruction, ShaderFlags::DOUBLES),
            TypeId::I64 => self.flag(instruction, ShaderFlags::INT64),
            TypeId::I16 | TypeId::HALF => self.flag(instruction, ShaderFlags::LOW_PRECISION),
            _ => {}
        }
    }

    pub fn declare(&mut self, value: Value, global: Global) {
        self.globals.push((value, global));
    }

    /// Ends a function. What is about a resource or an element goes there, and the rest to `function`.
    pub fn finish(
        &mut self,
        live: &Live,
        function: &mut FunctionFacts,
        resources: &mut [BoundResource],
        signatures: &mut Signatures,
    ) {
        for (_, fact) in self.facts.drain(..).filter(|&(value, _)| live.contains(value)) {
            match fact {
                Fact::Flags(flags) => function.flags |= flags,
                Fact::Sample(is_set) => {
                    function.flags.set(ShaderFlags::COMPARE_WITH_GRADIENT_OR_BIAS, is_set);
                    function.narrow(Stages::ALL, model_for_flags(function.flags));
                }
                Fact::Availability(stages, minor) => function.narrow(stages, minor),
                Fact::Count(counter, amount) => self.counters.add(counter, amount),
                Fact::Handle(resource) => function.resources.push(resource),
                Fact::WideAtomic(resource) => resources[resource as usize].has_64_bit_atomics = true,
                Fact::Read(resource, bytes) => resources[resource as usize].read_bytes.push(bytes),
                Fact::Column { port, column, is_indexed } => {
                    let element = &mut signatures.sides[port.side as usize].elements[port.element as usize];
                    element.used_columns |= 1 << column;
                    element.indexed_columns |= u8::from(is_indexed) << column;
                }
            }
        }
        function.resources.sort_unstable();
        function.resources.dedup();
        for (value, global) in self.globals.iter().filter(|&&(value, _)| live.contains(value)) {
            match global {
                &Global::GroupShared(bytes) => {
                    function.flags |= ShaderFlags::NEEDS_GROUP;
                    function.group_shared.insert(*value, bytes);
                }
                Global::Import(symbol) => function.imports.push((*value, symbol.clone())),
            }
        }
    }
}

/// The flags that an operation needs, whatever its arguments are.
pub fn flags_of(op: DxOp) -> ShaderFlags {
    use {DxOp::*, ShaderFlags as F};
    match op {
        CheckAccessFullyMapped => F::TILED_RESOURCES,
        Msad => F::MSAD,
        Fma => F::DOUBLE_EXTENSIONS,
        InnerCoverage => F::INNER_COVERAGE,
        ViewID => F::VIEW_ID,
        AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => F::RAYTRACING_1_1,
        AttributeAtVertex => F::BARYCENTRICS,
        Sample | SampleBias | SampleCmp | SampleCmpBias | CalculateLOD => F::DERIVATIVES,
        DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => F::DERIVATIVES,
        SampleCmpLevel | TextureGatherRaw => F::ADVANCED_TEXTURE_OPS,
        TextureStoreSample => F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA,
        StartVertexLocation | StartInstanceLocation => F::EXTENDED_COMMAND_INFO,
        WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => {
            F::SAMPLER_FEEDBACK
        }
        GetGroupWaveIndex | GetGroupWaveCount => F::WAVE_OPS | F::NEEDS_GROUP,
        _ if op.is_wave() => F::WAVE_OPS,
        _ => F::empty(),
    }
}
