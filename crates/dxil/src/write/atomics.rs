//! Atomic ops. Their operands are integers, whatever type the memory has.

use super::arguments::Arguments;
use super::code::Code;
use super::facts::Fact;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use hlslc_bitcode::{AtomicOp, CastOp, TypeId, Value};
use hlslc_ir::{Scalar, family};

/// What an op does to memory: as LLVM says it, and as DXIL's number. `None` for a compare-and-exchange.
fn update(op: family::Atomic, scalar: Scalar) -> Option<(AtomicOp, u32)> {
    use family::Atomic::*;
    Some(match op {
        AtomicAdd => (AtomicOp::Add, 0),
        AtomicAnd => (AtomicOp::And, 1),
        AtomicOr => (AtomicOp::Or, 2),
        AtomicXor => (AtomicOp::Xor, 3),
        AtomicMin if scalar.is_signed() => (AtomicOp::Min, 4),
        AtomicMax if scalar.is_signed() => (AtomicOp::Max, 5),
        AtomicMin => (AtomicOp::UMin, 6),
        AtomicMax => (AtomicOp::UMax, 7),
        AtomicExchange => (AtomicOp::Exchange, 8),
        AtomicCompareExchange => return None,
    })
}

/// On memory that LLVM can address.
pub fn at_address(
    code: &mut Code,
    mut address: Value,
    op: family::Atomic,
    scalar: Scalar,
    operands: &[Value],
) -> Value {
    let integer = code.llvm.type_of(operands[0]);
    if scalar.is_float() {
        let space = code.llvm.types.address_space(code.llvm.type_of(address));
        let pointer = code.llvm.types.pointer(integer, space);
        address = code.llvm.cast(CastOp::Bitcast, address, pointer);
    }
    let update = update(op, scalar);
    let atomic = match update {
        Some((update, _)) => code.llvm.atomic_rmw(update, address, operands[0]),
        None => code.llvm.compare_exchange(address, operands[0], operands[1]),
    };
    if integer == TypeId::I64 {
        code.facts.flag(atomic, ShaderFlags::INT64 | ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED);
    }
    if update.is_some() { atomic } else { code.member(atomic, 0) }
}

/// On a buffer or a texture.
pub fn in_resource(
    code: &mut Code,
    handle: Value,
    coordinates: [Option<Value>; 3],
    op: family::Atomic,
    scalar: Scalar,
    operands: &[Value],
) -> Value {
    let mut list = Arguments::of(&[handle]);
    let operation = match update(op, scalar) {
        Some((_, number)) => {
            list.push(number);
            DxOp::AtomicBinOp
        }
        None => DxOp::AtomicCompareExchange,
    };
    list.extend(&coordinates);
    list.extend(operands);
    let integer = code.llvm.type_of(operands[0]);
    let call = code.op_as(operation, integer, &list);
    if integer == TypeId::I64 {
        let about = code.handles[&handle];
        if about.properties.component_type != 0 {
            code.facts.flag(call, ShaderFlags::INT64_ATOMICS_ON_TYPED);
        }
        match about.resource {
            Some(resource) if about.is_traceable => code.facts.record(call, Fact::WideAtomic(resource)),
            _ => code.facts.flag(call, ShaderFlags::INT64_ATOMICS_ON_HEAP),
        }
    }
    call
}
