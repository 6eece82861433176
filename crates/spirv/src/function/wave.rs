//! Wave and quad ops.

use super::Body;
use super::arithmetic::by_kind;
use crate::binary::{Id, Words};
use hlslc_ir::{Inst, Scalar, TypeId, Value, family};
use spirv::{BuiltIn, Capability, GroupOperation, Op as Spv, Scope};

/// How the values of lanes are combined.
#[derive(Clone, Copy)]
enum Reduction {
    Sum,
    Product,
    And,
    Or,
    Xor,
    Min,
    Max,
}

impl Reduction {
    fn instruction(self, scalar: Scalar) -> Spv {
        use Spv::*;
        match (self, scalar) {
            (Self::And | Self::Min, Scalar::Bool) => GroupNonUniformLogicalAnd,
            (Self::Or | Self::Max, Scalar::Bool) => GroupNonUniformLogicalOr,
            (Self::Xor, Scalar::Bool) => GroupNonUniformLogicalXor,
            (Self::Sum, _) => by_kind(scalar, [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd]),
            (Self::Product, _) => by_kind(scalar, [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul]),
            (Self::And, _) => GroupNonUniformBitwiseAnd,
            (Self::Or, _) => GroupNonUniformBitwiseOr,
            (Self::Xor, _) => GroupNonUniformBitwiseXor,
            (Self::Min, _) => by_kind(scalar, [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin]),
            (Self::Max, _) => by_kind(scalar, [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax]),
        }
    }
}

impl Body<'_, '_> {
    pub(super) fn wave(&mut self, op: family::Wave, inst: &Inst, operands: &[Value]) -> Id {
        use GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT as PartitionedScan, Reduce};
        use {Capability::*, family::Wave::*};
        self.writer.require(GroupNonUniform);
        let mut words = Words::from_slice(&[self.u32(Scope::Subgroup as u32)]);
        words.extend(self.values(operands));
        let scalar = self.scalar(inst.ty);
        let reduce = |words: &mut Words, reduction: Reduction, lanes: GroupOperation| {
            words.insert(1, lanes as u32);
            let capability =
                if lanes == PartitionedScan { GroupNonUniformPartitionedEXT } else { GroupNonUniformArithmetic };
            (reduction.instruction(scalar), capability)
        };
        let swap = |body: &mut Self, words: &mut Words, direction| {
            words.push(body.u32(direction));
            (Spv::GroupNonUniformQuadSwap, GroupNonUniformQuad)
        };
        let (instruction, capability) = match op {
            WaveLaneIndex => return self.built_in(BuiltIn::SubgroupLocalInvocationId, inst.ty),
            WaveLaneCount => return self.built_in(BuiltIn::SubgroupSize, inst.ty),
            GroupWaveIndex => return self.built_in(BuiltIn::SubgroupId, inst.ty),
            GroupWaveCount => return self.built_in(BuiltIn::NumSubgroups, inst.ty),
            WaveIsFirstLane => (Spv::GroupNonUniformElect, GroupNonUniform),
            WaveAnyTrue => (Spv::GroupNonUniformAny, GroupNonUniformVote),
            WaveAllTrue => (Spv::GroupNonUniformAll, GroupNonUniformVote),
            WaveAllEqual => (Spv::GroupNonUniformAllEqual, GroupNonUniformVote),
            WaveBallot => (Spv::GroupNonUniformBallot, GroupNonUniformBallot),
            WaveReadLaneFirst => (Spv::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
            WaveReadLaneAt => {
                words[2] = self.bitcast(TypeId::U32, operands[1]);
                (Spv::GroupNonUniformShuffle, GroupNonUniformShuffle)
            }
            WaveCountBits | WavePrefixCountBits => {
                let mask = self.writer.vector(Scalar::U32, 4);
                words[1] = self.emit_as(Spv::GroupNonUniformBallot, mask, &words);
                words.insert(1, if op == WaveCountBits { Reduce } else { ExclusiveScan } as u32);
                (Spv::GroupNonUniformBallotBitCount, GroupNonUniformBallot)
            }
            WaveMatch => {
                words.remove(0);
                (Spv::GroupNonUniformPartitionEXT, GroupNonUniformPartitionedEXT)
            }
            WaveSum => reduce(&mut words, Reduction::Sum, Reduce),
            WaveProduct => reduce(&mut words, Reduction::Product, Reduce),
            WaveBitAnd => reduce(&mut words, Reduction::And, Reduce),
            WaveBitOr => reduce(&mut words, Reduction::Or, Reduce),
            WaveBitXor => reduce(&mut words, Reduction::Xor, Reduce),
            WaveMin => reduce(&mut words, Reduction::Min, Reduce),
            WaveMax => reduce(&mut words, Reduction::Max, Reduce),
            WavePrefixSum => reduce(&mut words, Reduction::Sum, ExclusiveScan),
            WavePrefixProduct => reduce(&mut words, Reduction::Product, ExclusiveScan),
            WaveMultiPrefixSum => reduce(&mut words, Reduction::Sum, PartitionedScan),
            WaveMultiPrefixProduct => reduce(&mut words, Reduction::Product, PartitionedScan),
            WaveMultiPrefixBitAnd => reduce(&mut words, Reduction::And, PartitionedScan),
            WaveMultiPrefixBitOr => reduce(&mut words, Reduction::Or, PartitionedScan),
            WaveMultiPrefixBitXor => reduce(&mut words, Reduction::Xor, PartitionedScan),
            QuadReadLaneAt => (Spv::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
            QuadReadAcrossX => swap(self, &mut words, 0),
            QuadReadAcrossY => swap(self, &mut words, 1),
            QuadReadAcrossDiagonal => swap(self, &mut words, 2),
            WaveMultiPrefixCountBits | QuadAny | QuadAll => super::replaced_earlier(inst.op),
        };
        self.needs.quads |= capability == GroupNonUniformQuad;
        self.writer.require(capability);
        self.emit(instruction, inst.ty, &words)
    }
}
