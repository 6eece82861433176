//! The types that the common instructions take, which the grammar does not tell.
//!
//! These are the mistakes that HLSL makes easy: a template instantiated for the wrong kind of number, and a pointer
//! without `[[vk::ext_reference]]`. A type that is itself spelled out in SPIR-V passes for anything.

use hlslc_ir::{Scalar, Type, TypeId, Types};
use spirv::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Floats,
    Integers,
    Bools,
}

impl Class {
    fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bools,
            _ if scalar.is_float() => Self::Floats,
            _ => Self::Integers,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Floats => "floats",
            Self::Integers => "integers",
            Self::Bools => "bools",
        }
    }
}

/// What an instruction that works component by component gives and takes, and whether their widths must agree.
fn component_wise(op: Op) -> Option<(Class, Class, bool)> {
    use {Class::*, Op::*};
    let is_between = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    Some(match op {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => (Floats, Floats, true),
        SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => (Integers, Integers, true),
        BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse => (Integers, Integers, true),
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitCount | UConvert | SConvert => {
            (Integers, Integers, false)
        }
        FConvert => (Floats, Floats, false),
        ConvertFToU | ConvertFToS => (Integers, Floats, false),
        ConvertSToF | ConvertUToF => (Floats, Integers, false),
        IsNan | IsInf => (Bools, Floats, false),
        _ if is_between(LogicalEqual, LogicalNot) => (Bools, Bools, false),
        _ if is_between(IEqual, SLessThanEqual) => (Bools, Integers, false),
        _ if is_between(FOrdEqual, FUnordGreaterThanEqual) => (Bools, Floats, false),
        _ => return None,
    })
}

fn starts_with_pointer(op: Op, name: &str) -> bool {
    use Op::*;
    matches!(op, Load | Store | CopyMemory | AccessChain | InBoundsAccessChain | PtrAccessChain | ImageTexelPointer)
        || matches!(op, CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR | ConvertPtrToU)
        || name.starts_with("Atomic")
        || name.starts_with("RayQuery")
}

/// Says what is wrong with the types of an instruction whose operands have passed the grammar.
pub fn check(types: &Types, op: Op, result: TypeId, operands: &[TypeId]) -> Result<(), String> {
    let name = rspirv::grammar::INSTRUCTION_TABLE.get(op).opname;
    let is_opaque = |ty: TypeId| types.spirv(ty).is_some();
    let Some(&first) = operands.first() else { return Ok(()) };
    if starts_with_pointer(op, name) {
        if !is_opaque(first) && !matches!(types[first], Type::Pointer(_) | Type::Resource(_)) {
            return Err(format!("operand 1 of Op{name} must be a pointer; mark its parameter [[vk::ext_reference]]"));
        }
        let value = match op {
            Op::Store | Op::AtomicStore => operands[if op == Op::Store { 1 } else { 3 }],
            _ if op == Op::Load || name.starts_with("Atomic") => result,
            _ => return Ok(()),
        };
        let signed = |ty| (shape(types, ty), types.scalar_of(ty).map(Scalar::is_signed));
        return match types.pointee(first) {
            Some(pointee) if !is_opaque(pointee) && !is_opaque(value) && signed(pointee) != signed(value) => {
                Err(format!("the value of Op{name} must have the type that its pointer points to"))
            }
            _ => Ok(()),
        };
    }
    if is_opaque(result) || operands.iter().copied().any(is_opaque) {
        return Ok(());
    }
    if let (Op::Bitcast, Some(from), Some(to)) = (op, shape(types, first), shape(types, result))
        && from.count * from.bits != to.count * to.bits
    {
        return Err("the operand and the result of OpBitcast must have the same size".to_owned());
    }
    let Some((gives, takes, keeps_width)) = component_wise(op) else { return Ok(()) };
    let Some(wanted) = shape(types, result).filter(|shape| shape.class == gives) else {
        return Err(format!("the result of Op{name} must be a scalar or a vector of {}", gives.name()));
    };
    for (position, &operand) in (1..).zip(operands) {
        let Some(given) = shape(types, operand).filter(|shape| shape.class == takes) else {
            return Err(format!("operand {position} of Op{name} must be a scalar or a vector of {}", takes.name()));
        };
        if given.count != wanted.count || keeps_width && given.bits != wanted.bits {
            return Err(format!("operand {position} of Op{name} must have the size of its result"));
        }
    }
    Ok(())
}

/// Of a scalar or a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    class: Class,
    bits: u32,
    count: u32,
}

fn shape(types: &Types, ty: TypeId) -> Option<Shape> {
    let scalar = types.scalar_of(ty).filter(|_| !matches!(types[ty], Type::Matrix { rows: 2.., columns: 2.., .. }))?;
    Some(Shape { class: Class::of(scalar), bits: scalar.bits(), count: types.scalar_count(ty) })
}
