//! Wave and quad ops.

use super::Body;
use super::arithmetic::by_kind;
use crate::binary::{Id, Words};
use hlslc_ir::{Inst, Op, Scalar, TypeId, Value};
use spirv::{BuiltIn, Capability, GroupOperation, Op as Spv, Scope};

/// The instruction that combines lanes, and which lanes it combines.
fn reduction(op: Op, scalar: Scalar) -> Option<(Spv, GroupOperation)> {
    use Spv::*;
    let bitwise = |bools, integers| if scalar == Scalar::Bool { bools } else { integers };
    let instruction = match op {
        Op::WaveSum | Op::WavePrefixSum | Op::WaveMultiPrefixSum => {
            by_kind(scalar, [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd])
        }
        Op::WaveProduct | Op::WavePrefixProduct | Op::WaveMultiPrefixProduct => {
            by_kind(scalar, [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul])
        }
        Op::WaveBitAnd | Op::WaveMultiPrefixBitAnd => bitwise(GroupNonUniformLogicalAnd, GroupNonUniformBitwiseAnd),
        Op::WaveBitOr | Op::WaveMultiPrefixBitOr => bitwise(GroupNonUniformLogicalOr, GroupNonUniformBitwiseOr),
        Op::WaveBitXor | Op::WaveMultiPrefixBitXor => bitwise(GroupNonUniformLogicalXor, GroupNonUniformBitwiseXor),
        Op::WaveMin => bitwise(
            GroupNonUniformLogicalAnd,
            by_kind(scalar, [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin]),
        ),
        Op::WaveMax => bitwise(
            GroupNonUniformLogicalOr,
            by_kind(scalar, [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax]),
        ),
        _ => return None,
    };
    let lanes = match op {
        Op::WavePrefixSum | Op::WavePrefixProduct => GroupOperation::ExclusiveScan,
        _ if op.operands().is_some_and(|operands| operands.len() == 2) => GroupOperation::PartitionedExclusiveScanEXT,
        _ => GroupOperation::Reduce,
    };
    Some((instruction, lanes))
}

impl Body<'_, '_> {
    pub(super) fn wave(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        use Capability::*;
        self.writer.require(GroupNonUniform);
        let scope = self.u32(Scope::Subgroup as u32);
        let mut words = Words::from_slice(&[scope]);
        words.extend(self.values(operands));
        let mut swap = |body: &mut Self, direction| {
            words.push(body.u32(direction));
            (Spv::GroupNonUniformQuadSwap, GroupNonUniformQuad)
        };
        let (op, capability) = match inst.op {
            Op::WaveLaneIndex => return self.built_in(BuiltIn::SubgroupLocalInvocationId, inst.ty),
            Op::WaveLaneCount => return self.built_in(BuiltIn::SubgroupSize, inst.ty),
            Op::WaveIsFirstLane => (Spv::GroupNonUniformElect, GroupNonUniform),
            Op::WaveAnyTrue => (Spv::GroupNonUniformAny, GroupNonUniformVote),
            Op::WaveAllTrue => (Spv::GroupNonUniformAll, GroupNonUniformVote),
            Op::WaveAllEqual => (Spv::GroupNonUniformAllEqual, GroupNonUniformVote),
            Op::WaveBallot => (Spv::GroupNonUniformBallot, GroupNonUniformBallot),
            Op::WaveReadLaneFirst => (Spv::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
            Op::WaveReadLaneAt => {
                words[2] = self.bitcast(TypeId::U32, operands[1]);
                (Spv::GroupNonUniformShuffle, GroupNonUniformShuffle)
            }
            Op::QuadReadLaneAt => (Spv::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
            Op::QuadReadAcrossX => swap(self, 0),
            Op::QuadReadAcrossY => swap(self, 1),
            Op::QuadReadAcrossDiagonal => swap(self, 2),
            Op::WaveCountBits | Op::WavePrefixCountBits => {
                let mask = self.writer.vector(Scalar::U32, 4);
                words[1] = self.emit_as(Spv::GroupNonUniformBallot, mask, &words);
                let is_total = inst.op == Op::WaveCountBits;
                words.insert(1, if is_total { GroupOperation::Reduce } else { GroupOperation::ExclusiveScan } as u32);
                (Spv::GroupNonUniformBallotBitCount, GroupNonUniformBallot)
            }
            Op::WaveMatch => {
                words.remove(0);
                (Spv::GroupNonUniformPartitionEXT, GroupNonUniformPartitionedEXT)
            }
            _ => {
                let Some((op, lanes)) = reduction(inst.op, self.scalar(inst.ty)) else {
                    return self.unsupported(inst.op);
                };
                words.insert(1, lanes as u32);
                (op, if operands.len() == 2 { GroupNonUniformPartitionedEXT } else { GroupNonUniformArithmetic })
            }
        };
        self.needs.quads |= capability == GroupNonUniformQuad;
        self.writer.require(capability);
        self.emit(op, inst.ty, &words)
    }
}
