//! Ops that involve other lanes: wave and quad ops, derivatives and barriers.

use super::arithmetic::by_component;
use super::arrays;
use super::code::{Argument, Arguments, Code, Scalars, arguments};
use super::scalars::{register_type, stored};
use super::values::Instruction;
use crate::ops::{DxOp, stages};
use hlslc_bitcode::{BinaryOp, Predicate, TypeId, Value};
use hlslc_ir::{Op, Scalar, Shape, Stage};

/// The bits of a barrier's mode.
pub mod barrier_mode {
    pub const SYNC: u32 = 1;
    pub const DEVICE: u32 = 2;
    pub const GROUP_VIEWS: u32 = 4;
    pub const GROUP_SHARED: u32 = 8;
}

/// The bits of `MEMORY_TYPE_FLAG`.
mod memory_type {
    pub const VIEWS: u32 = 1;
    pub const GROUP_SHARED: u32 = 2;
    pub const NODE_RECORDS: u32 = 4 | 8;
    pub const ALL: u32 = 15;
}

/// The bits of `BARRIER_SEMANTIC_FLAG`.
pub mod barrier_semantics {
    pub const GROUP_SYNC: u32 = 1;
    pub const GROUP_SCOPE: u32 = 2;
    pub const DEVICE_SCOPE: u32 = 4;
    pub const REORDER: u32 = 8;
}

pub fn wave(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    use DxOp::*;
    let scalar = if inst.operands.is_empty() { Scalar::U32 } else { inst.operand_scalar(0) };
    let is_unsigned = u8::from(!scalar.is_float() && !scalar.is_signed());
    let mut whole = |op| {
        let mut list = Arguments::of(inst.scalars(0));
        list.0.extend(Arguments::of(inst.scalars(1)).0);
        out.push(code.op(op, &list.0));
    };
    let (op, kind): (DxOp, &[Argument]) = match inst.op {
        Op::WaveIsFirstLane => return whole(WaveIsFirstLane),
        Op::WaveLaneIndex => return whole(WaveGetLaneIndex),
        Op::WaveLaneCount => return whole(WaveGetLaneCount),
        Op::WaveAnyTrue => return whole(WaveAnyTrue),
        Op::WaveAllTrue => return whole(WaveAllTrue),
        Op::WaveCountBits => return whole(WaveAllBitCount),
        Op::WavePrefixCountBits => return whole(WavePrefixBitCount),
        Op::WaveMultiPrefixCountBits => return whole(WaveMultiPrefixBitCount),
        Op::WaveBallot => {
            let lanes = code.op(WaveActiveBallot, arguments![inst.value(0)]);
            return out.extend(code.members(lanes, 4));
        }
        Op::WaveMatch => return matching_lanes(code, inst.scalars(0), scalar, out),
        Op::QuadAny => return out.push(quad_vote(code, inst.value(0), BinaryOp::Or)),
        Op::QuadAll => return out.push(quad_vote(code, inst.value(0), BinaryOp::And)),
        Op::WaveAllEqual => (WaveActiveAllEqual, &[]),
        Op::WaveReadLaneAt => (WaveReadLaneAt, &[]),
        Op::WaveReadLaneFirst => (WaveReadLaneFirst, &[]),
        Op::QuadReadLaneAt => (QuadReadLaneAt, &[]),
        Op::WaveSum => (WaveActiveOp, arguments![0u8, is_unsigned]),
        Op::WaveProduct => (WaveActiveOp, arguments![1u8, is_unsigned]),
        Op::WaveMin => (WaveActiveOp, arguments![2u8, is_unsigned]),
        Op::WaveMax => (WaveActiveOp, arguments![3u8, is_unsigned]),
        Op::WaveBitAnd => (WaveActiveBit, arguments![0u8]),
        Op::WaveBitOr => (WaveActiveBit, arguments![1u8]),
        Op::WaveBitXor => (WaveActiveBit, arguments![2u8]),
        Op::WavePrefixSum => (WavePrefixOp, arguments![0u8, is_unsigned]),
        Op::WavePrefixProduct => (WavePrefixOp, arguments![1u8, is_unsigned]),
        Op::WaveMultiPrefixSum => (WaveMultiPrefixOp, arguments![0u8, is_unsigned]),
        Op::WaveMultiPrefixBitAnd => (WaveMultiPrefixOp, arguments![1u8, is_unsigned]),
        Op::WaveMultiPrefixBitOr => (WaveMultiPrefixOp, arguments![2u8, is_unsigned]),
        Op::WaveMultiPrefixBitXor => (WaveMultiPrefixOp, arguments![3u8, is_unsigned]),
        Op::WaveMultiPrefixProduct => (WaveMultiPrefixOp, arguments![4u8, is_unsigned]),
        Op::QuadReadAcrossX => (QuadOp, arguments![0u8]),
        Op::QuadReadAcrossY => (QuadOp, arguments![1u8]),
        Op::QuadReadAcrossDiagonal => (QuadOp, arguments![2u8]),
        other => unreachable!("{other:?} is not a wave op"),
    };
    let mut rest = Arguments::of(inst.scalars(1));
    rest.0.extend_from_slice(kind);
    out.extend(inst.scalars(0).iter().map(|&value| across_lanes(code, op, value, scalar, &rest.0)));
}

/// Calls `op` on one component. Not all operations take bools.
fn across_lanes(code: &mut Code, op: DxOp, value: Value, scalar: Scalar, rest: &[Argument]) -> Value {
    let carried = if matches!(op, DxOp::WaveActiveAllEqual | DxOp::WaveReadLaneAt | DxOp::WaveReadLaneFirst) {
        scalar
    } else {
        stored(scalar)
    };
    let mut list = Arguments::of(&[code.convert(value, scalar, carried)]);
    list.0.extend_from_slice(rest);
    let result = code.op_as(op, register_type(carried), &list.0);
    code.convert(result, carried, scalar)
}

/// The lanes that agree in every component.
fn matching_lanes(code: &mut Code, components: &[Value], scalar: Scalar, out: &mut Scalars) {
    for &component in components {
        let component = code.convert(component, scalar, stored(scalar));
        let lanes = code.op_on(DxOp::WaveMatch, &[component]);
        let words: Scalars = code.members(lanes, 4).collect();
        if out.is_empty() {
            *out = words;
        } else {
            out.iter_mut().zip(words).for_each(|(all, word)| *all = code.binary(BinaryOp::And, *all, word));
        }
    }
}

fn quad_vote(code: &mut Code, vote: Value, combine: BinaryOp) -> Value {
    if code.has_model(7) {
        return code.op(DxOp::QuadVote, arguments![vote, u8::from(combine == BinaryOp::And)]);
    }
    (0..3u8).fold(vote, |all, direction| {
        let other = across_lanes(code, DxOp::QuadOp, vote, Scalar::Bool, arguments![direction]);
        code.binary(combine, all, other)
    })
}

/// Before shader model 6.6, a variable says whether the lane is a helper: it covers no sample, or has discarded.
#[derive(Clone, Copy)]
pub struct HelperFlag(Value);

impl HelperFlag {
    /// `None` if there is an operation for it.
    pub fn new(code: &mut Code) -> Option<Self> {
        let stage = code.stage.filter(|_| !code.has_model(6))?;
        let is_helper = match stage {
            Stage::Pixel => {
                let coverage = code.op(DxOp::Coverage, &[]);
                code.compare_with(Predicate::Eq, coverage, 0)
            }
            _ => code.llvm.i1(false),
        };
        let flag = code.llvm.alloca(TypeId::I32, 4);
        arrays::store(code, flag, Scalar::Bool, is_helper);
        Some(Self(flag))
    }

    fn read(self, code: &mut Code) -> Value {
        arrays::load(code, self.0, Scalar::Bool)
    }

    fn set_if(self, code: &mut Code, condition: Value) {
        let old = self.read(code);
        let new = code.binary(BinaryOp::Or, old, condition);
        arrays::store(code, self.0, Scalar::Bool, new);
    }
}

/// The ops of pixel shaders that take no pointer.
pub fn pixel(code: &mut Code, inst: &Instruction, helper_flag: Option<HelperFlag>, out: &mut Scalars) {
    let op = match inst.op {
        Op::Ddx | Op::DdxCoarse => DxOp::DerivCoarseX,
        Op::Ddy | Op::DdyCoarse => DxOp::DerivCoarseY,
        Op::DdxFine => DxOp::DerivFineX,
        Op::DdyFine => DxOp::DerivFineY,
        Op::Discard => {
            helper_flag.inspect(|flag| flag.set_if(code, inst.value(0)));
            code.op(DxOp::Discard, arguments![inst.value(0)]);
            return;
        }
        Op::IsHelperLane => {
            return out.push(match helper_flag {
                Some(flag) => flag.read(code),
                None => code.op(DxOp::IsHelperLane, &[]),
            });
        }
        Op::RenderTargetSampleCount => return out.push(code.op(DxOp::RenderTargetGetSampleCount, &[])),
        Op::RenderTargetSamplePosition => {
            let position = code.op(DxOp::RenderTargetGetSamplePosition, arguments![inst.value(0)]);
            return out.extend(code.members(position, 2));
        }
        other => unreachable!("{other:?} is not emitted here"),
    };
    // The validator rejects the derivative of some constants.
    by_component(inst, out, |operands| match code.llvm.is_constant(operands[0]) {
        true => code.llvm.zero(code.llvm.type_of(operands[0])),
        false => code.op_on(op, operands),
    });
}

pub fn barrier(code: &mut Code, inst: &Instruction) {
    use barrier_mode::*;
    let mode = match inst.op {
        Op::GroupMemoryBarrier => GROUP_SHARED,
        Op::GroupMemoryBarrierWithGroupSync => GROUP_SHARED | SYNC,
        Op::DeviceMemoryBarrier => DEVICE,
        Op::DeviceMemoryBarrierWithGroupSync => DEVICE | SYNC,
        Op::AllMemoryBarrier => DEVICE | GROUP_SHARED,
        Op::AllMemoryBarrierWithGroupSync => DEVICE | GROUP_SHARED | SYNC,
        Op::MemoryTypeBarrier | Op::ResourceBarrier => return flagged_barrier(code, inst),
        other => unreachable!("{other:?} is not a barrier of DXIL"),
    };
    if mode != DEVICE {
        code.require_stages(stages::GROUPS | stages::LIBRARY, "a barrier for a thread group");
    }
    code.op(DxOp::Barrier, arguments![mode]);
}

fn flagged_barrier(code: &mut Code, inst: &Instruction) {
    let is_by_type = inst.op == Op::MemoryTypeBarrier;
    let memory = if is_by_type { code.constant(inst.value(0)) } else { Some(0) };
    let (Some(memory @ ..=memory_type::ALL), Some(semantics @ ..16)) = (memory, code.constant(inst.value(1))) else {
        return code.error("a barrier's flags must be constants, made of the flags that HLSL defines");
    };
    if semantics & barrier_semantics::REORDER != 0 {
        code.require_model(9, "REORDER_SCOPE");
    }
    code.require_stages(barrier_stages(memory, semantics), "a barrier with these flags");
    let op = match is_by_type {
        true => DxOp::BarrierByMemoryType,
        false if inst.resource(0).kind.shape() == Shape::NodeRecord => DxOp::BarrierByNodeRecordHandle,
        false => DxOp::BarrierByMemoryHandle,
    };
    code.require_incomplete(inst.value(0));
    code.op(op, arguments![inst.value(0), semantics]);
}

/// Whether a barrier with these flags needs a thread group. `ALL_MEMORY` means whatever memory the stage has.
pub fn barrier_needs_group(memory: u32, semantics: u32) -> bool {
    (memory != memory_type::ALL && memory & memory_type::GROUP_SHARED != 0)
        || semantics & (barrier_semantics::GROUP_SYNC | barrier_semantics::GROUP_SCOPE) != 0
}

pub fn barrier_stages(memory: u32, semantics: u32) -> u32 {
    if semantics & barrier_semantics::REORDER != 0 {
        stages::LIBRARY | stages::RAY_GENERATION
    } else if memory != memory_type::ALL && memory & memory_type::NODE_RECORDS != 0 {
        stages::LIBRARY | stages::NODE
    } else if barrier_needs_group(memory, semantics) {
        stages::LIBRARY | stages::GROUPS
    } else {
        stages::ANY
    }
}

/// The mode with which the operation that all models have does the same, if there is one.
pub fn legacy_barrier_mode(memory: u32, semantics: u32) -> Option<u32> {
    use {barrier_semantics::*, memory_type::*};
    let views = match (memory & VIEWS != 0, semantics & DEVICE_SCOPE != 0, semantics & GROUP_SCOPE != 0) {
        (true, true, _) => barrier_mode::DEVICE,
        (true, false, true) => barrier_mode::GROUP_VIEWS,
        _ => 0,
    };
    let group_shared = if memory & GROUP_SHARED != 0 { barrier_mode::GROUP_SHARED } else { 0 };
    let mode = views | group_shared | if semantics & GROUP_SYNC != 0 { barrier_mode::SYNC } else { 0 };
    (mode != 0 && semantics & REORDER == 0 && (memory == ALL || memory & NODE_RECORDS == 0)).then_some(mode)
}
