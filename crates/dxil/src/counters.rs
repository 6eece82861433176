//! The counts of instructions that `ID3D12ShaderReflection` reports.

use crate::ops::DxOp;
use hlslc_bitcode::{BinaryOp, CastOp, Module, Opcode};

macro_rules! counters {
    ($($counter:ident $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Counter { $($counter),* }

        const NAMES: &[&str] = &[$($name),*];
    };
}

counters! {
    LocalArrayBytes "array_local_bytes",
    LocalArrayAccesses "array_local_ldst",
    StaticArrayBytes "array_static_bytes",
    StaticArrayAccesses "array_static_ldst",
    GroupSharedArrayBytes "array_tgsm_bytes",
    GroupSharedArrayAccesses "array_tgsm_ldst",
    Atomics "atomic",
    Barriers "barrier",
    Branches "branches",
    Floats "floats",
    Cuts "gs_cut",
    Emits "gs_emit",
    Instructions "insts",
    Signed "ints",
    SignatureLoads "sig_ld",
    SignatureStores "sig_st",
    BiasedSamples "tex_bias",
    Comparisons "tex_cmp",
    GradientSamples "tex_grad",
    ResourceLoads "tex_load",
    Samples "tex_norm",
    ResourceStores "tex_store",
    Unsigned "uints",
}

#[derive(Debug, Default, Clone)]
pub struct Counters([u32; NAMES.len()]);

impl Counters {
    pub fn add(&mut self, counter: Counter, amount: u32) {
        self.0[counter as usize] = self.0[counter as usize].saturating_add(amount);
    }

    /// Counts one of LLVM's instructions. What a call does is counted by [`Counter::of_operation`].
    pub fn add_instruction(&mut self, opcode: Opcode) {
        use {BinaryOp::*, CastOp::*};
        self.add(Counter::Instructions, 1);
        let counter = match opcode {
            Opcode::Binary(FAdd | FSub | FMul | FDiv | FRem, _) => Counter::Floats,
            Opcode::Cast(FpToUi | FpToSi | UiToFp | SiToFp | FpTrunc | FpExt) => Counter::Floats,
            Opcode::Compare(predicate, _) if predicate.is_float() => Counter::Floats,
            Opcode::Binary(Add | Sub | Mul | SDiv | SRem | AShr, _) => Counter::Signed,
            Opcode::Cast(Trunc | SExt) | Opcode::Compare(..) => Counter::Signed,
            Opcode::Binary(UDiv | URem | Shl | LShr | And | Or | Xor, _) | Opcode::Cast(ZExt) => Counter::Unsigned,
            Opcode::AtomicRmw(_) | Opcode::CompareExchange => Counter::Atomics,
            Opcode::BranchIf => Counter::Branches,
            _ => return,
        };
        self.add(counter, 1);
    }

    /// Adds `!dx.counters`, with the name and the value of each counter that is not zero.
    pub fn annotate(&self, module: &mut Module) {
        let mut pairs = Vec::new();
        for (name, &count) in NAMES.iter().zip(&self.0).filter(|&(_, &count)| count != 0) {
            pairs.extend([module.md_string(name), module.md_i32(count)]);
        }
        if !pairs.is_empty() {
            let node = module.md_node(&pairs);
            module.set_named_metadata("dx.counters", &[node]);
        }
    }
}

impl Counter {
    pub fn of_operation(op: DxOp) -> Option<Self> {
        use DxOp::*;
        Some(match op {
            FAbs | Saturate | IsNaN | IsInf | IsFinite | Cos | Sin | Tan | Acos | Asin | Atan | Hcos | Hsin | Htan
            | Exp | Frc | Log | Sqrt | Rsqrt | RoundNearest | RoundDown | RoundUp | RoundToZero | FMax | FMin | Fma
            | Dot2 | Dot3 | Dot4 | FDot | Dot2AddHalf => Self::Floats,
            IMax | IMin | IMad | Dot4AddI8Packed => Self::Signed,
            Bfrev | Countbits | FirstbitLo | FirstbitHi | FirstbitSHi | UMax | UMin | UMad | Msad | Dot4AddU8Packed => {
                Self::Unsigned
            }
            BufferUpdateCounter | AtomicBinOp | AtomicCompareExchange => Self::Atomics,
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => Self::Barriers,
            CutStream => Self::Cuts,
            EmitStream => Self::Emits,
            LoadInput | LoadOutputControlPoint | LoadPatchConstant => Self::SignatureLoads,
            StoreOutput | StorePatchConstant | StoreVertexOutput | StorePrimitiveOutput => Self::SignatureStores,
            Sample | SampleLevel | TextureGather | TextureGatherRaw => Self::Samples,
            SampleBias => Self::BiasedSamples,
            SampleGrad => Self::GradientSamples,
            SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp => {
                Self::Comparisons
            }
            TextureLoad | BufferLoad | RawBufferLoad | RawBufferVectorLoad => Self::ResourceLoads,
            TextureStore | TextureStoreSample | BufferStore | RawBufferStore | RawBufferVectorStore => {
                Self::ResourceStores
            }
            WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => {
                Self::ResourceStores
            }
            _ => return None,
        })
    }
}
