//! Ops that involve other lanes: wave and quad ops, derivatives and barriers.

use super::arguments::{Argument, Arguments, arguments};
use super::code::{Code, Scalars};
use super::facts::Fact;
use super::instruction::Instruction;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use hlslc_bitcode::Predicate;
use hlslc_ir::{Barrier, BarrierSemantics, MemoryTypes, Shape, Stages, family};
use smallvec::smallvec;

/// The numbers by which wave operations name what they compute.
mod kind {
    pub const SUM: u8 = 0;
    pub const PRODUCT: u8 = 1;
    pub const MIN: u8 = 2;
    pub const MAX: u8 = 3;

    pub const AND: u8 = 0;
    pub const OR: u8 = 1;
    pub const XOR: u8 = 2;

    pub const MULTI_SUM: u8 = 0;
    pub const MULTI_AND: u8 = 1;
    pub const MULTI_OR: u8 = 2;
    pub const MULTI_XOR: u8 = 3;
    pub const MULTI_PRODUCT: u8 = 4;

    pub const ACROSS_X: u8 = 0;
    pub const ACROSS_Y: u8 = 1;
    pub const ACROSS_DIAGONAL: u8 = 2;

    pub const ANY: u8 = 0;
    pub const ALL: u8 = 1;
}

pub fn wave(code: &mut Code, op: family::Wave, inst: &Instruction) -> Scalars {
    use {DxOp as Dx, family::Wave::*, kind::*};
    let is_unsigned = || {
        let scalar = inst.operand_scalar(0);
        u8::from(!scalar.is_float() && !scalar.is_signed())
    };
    let mut on_value = |op, constants: &[Argument]| {
        let scalars = inst.all_scalars();
        let mut list = Arguments::of(&scalars);
        list.extend(constants);
        let call = code.op_as(op, code.llvm.type_of(scalars[0]), &list);
        inst.results(code, call)
    };
    match op {
        WaveIsFirstLane => inst.call(code, Dx::WaveIsFirstLane),
        WaveLaneIndex => inst.call(code, Dx::WaveGetLaneIndex),
        WaveLaneCount => inst.call(code, Dx::WaveGetLaneCount),
        GroupWaveIndex => inst.call(code, Dx::GetGroupWaveIndex),
        GroupWaveCount => inst.call(code, Dx::GetGroupWaveCount),
        WaveAnyTrue => inst.call(code, Dx::WaveAnyTrue),
        WaveAllTrue => inst.call(code, Dx::WaveAllTrue),
        WaveBallot => inst.call(code, Dx::WaveActiveBallot),
        WaveCountBits => inst.call(code, Dx::WaveAllBitCount),
        WavePrefixCountBits => inst.call(code, Dx::WavePrefixBitCount),
        WaveMultiPrefixCountBits => inst.call(code, Dx::WaveMultiPrefixBitCount),
        WaveMatch => on_value(Dx::WaveMatch, &[]),
        WaveAllEqual => on_value(Dx::WaveActiveAllEqual, &[]),
        WaveReadLaneAt => on_value(Dx::WaveReadLaneAt, &[]),
        WaveReadLaneFirst => on_value(Dx::WaveReadLaneFirst, &[]),
        WaveSum => on_value(Dx::WaveActiveOp, arguments![SUM, is_unsigned()]),
        WaveProduct => on_value(Dx::WaveActiveOp, arguments![PRODUCT, is_unsigned()]),
        WaveMin => on_value(Dx::WaveActiveOp, arguments![MIN, is_unsigned()]),
        WaveMax => on_value(Dx::WaveActiveOp, arguments![MAX, is_unsigned()]),
        WaveBitAnd => on_value(Dx::WaveActiveBit, arguments![AND]),
        WaveBitOr => on_value(Dx::WaveActiveBit, arguments![OR]),
        WaveBitXor => on_value(Dx::WaveActiveBit, arguments![XOR]),
        WavePrefixSum => on_value(Dx::WavePrefixOp, arguments![SUM, is_unsigned()]),
        WavePrefixProduct => on_value(Dx::WavePrefixOp, arguments![PRODUCT, is_unsigned()]),
        WaveMultiPrefixSum => on_value(Dx::WaveMultiPrefixOp, arguments![MULTI_SUM, is_unsigned()]),
        WaveMultiPrefixBitAnd => on_value(Dx::WaveMultiPrefixOp, arguments![MULTI_AND, is_unsigned()]),
        WaveMultiPrefixBitOr => on_value(Dx::WaveMultiPrefixOp, arguments![MULTI_OR, is_unsigned()]),
        WaveMultiPrefixBitXor => on_value(Dx::WaveMultiPrefixOp, arguments![MULTI_XOR, is_unsigned()]),
        WaveMultiPrefixProduct => on_value(Dx::WaveMultiPrefixOp, arguments![MULTI_PRODUCT, is_unsigned()]),
        QuadReadLaneAt => on_value(Dx::QuadReadLaneAt, &[]),
        QuadReadAcrossX => on_value(Dx::QuadOp, arguments![ACROSS_X]),
        QuadReadAcrossY => on_value(Dx::QuadOp, arguments![ACROSS_Y]),
        QuadReadAcrossDiagonal => on_value(Dx::QuadOp, arguments![ACROSS_DIAGONAL]),
        QuadAny => on_value(Dx::QuadVote, arguments![ANY]),
        QuadAll => on_value(Dx::QuadVote, arguments![ALL]),
    }
}

pub fn derivative(code: &mut Code, op: DxOp, inst: &Instruction) -> Scalars {
    let value = inst.value(0);
    // The validator rejects the derivative of some constants.
    if code.llvm.is_constant(value) {
        return smallvec![code.llvm.zero(code.llvm.type_of(value))];
    }
    smallvec![code.op_on(op, &[value])]
}

/// Before shader model 6.6, the op is only ever at the start of a pixel shader, where a helper covers no sample.
pub fn is_helper_lane(code: &mut Code) -> Scalars {
    if code.has_model(6) {
        let call = code.op(DxOp::IsHelperLane, &[]);
        code.facts.record(call, Fact::Availability(Stages::ALL, 6));
        return smallvec![call];
    }
    let coverage = code.op(DxOp::Coverage, &[]);
    smallvec![code.compare_with(Predicate::Eq, coverage, 0)]
}

pub fn barrier(code: &mut Code, op: family::Barrier, inst: &Instruction) -> Scalars {
    use family::Barrier::*;
    let barrier = Barrier::of(inst.module, inst.function, inst.id).expect("a barrier's flags are constants");
    let semantics = barrier.semantics.bits();
    let call = match op {
        GroupMemoryBarrier
        | GroupMemoryBarrierWithGroupSync
        | DeviceMemoryBarrier
        | DeviceMemoryBarrierWithGroupSync
        | AllMemoryBarrier
        | AllMemoryBarrierWithGroupSync => {
            code.op(DxOp::Barrier, arguments![barrier_mode(barrier).expect("each named barrier has a mode")])
        }
        MemoryTypeBarrier => code.op(DxOp::BarrierByMemoryType, arguments![barrier.memory.bits(), semantics]),
        ResourceBarrier if inst.resource(0).kind.shape() == Shape::NodeRecord => {
            code.op(DxOp::BarrierByNodeRecordHandle, arguments![inst.value(0), semantics])
        }
        ResourceBarrier => code.op(DxOp::BarrierByMemoryHandle, arguments![inst.value(0), semantics]),
        PatchBarrier => return inst.unavailable(code),
    };
    if barrier.needs_group() {
        code.facts.flag(call, ShaderFlags::NEEDS_GROUP);
    }
    Scalars::new()
}

/// The mode with which the barrier operation of all shader models does the same, if there is one.
pub fn barrier_mode(barrier: Barrier) -> Option<u32> {
    const SYNC: u32 = 1;
    const DEVICE_VIEWS: u32 = 2;
    const GROUP_VIEWS: u32 = 4;
    const GROUP_SHARED: u32 = 8;
    let Barrier { memory, semantics, .. } = barrier;
    if barrier.resource.is_some() || barrier.needs_node() || semantics.contains(BarrierSemantics::REORDER_SCOPE) {
        return None;
    }
    let mut mode = 0;
    if memory.contains(MemoryTypes::UAV) {
        if semantics.contains(BarrierSemantics::DEVICE_SCOPE) {
            mode |= DEVICE_VIEWS;
        } else if semantics.contains(BarrierSemantics::GROUP_SCOPE) {
            mode |= GROUP_VIEWS;
        }
    }
    if memory.contains(MemoryTypes::GROUP_SHARED) {
        mode |= GROUP_SHARED;
    }
    if semantics.contains(BarrierSemantics::GROUP_SYNC) {
        mode |= SYNC;
    }
    (mode != 0).then_some(mode)
}
