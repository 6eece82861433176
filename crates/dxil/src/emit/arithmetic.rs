//! Ops that compute a result from their operands alone.

use super::code::{Arguments, Code, Scalars, arguments};
use super::scalars::{full_precision, register_bits, register_type};
use super::values::{Instruction, scalar_count, scalars_before};
use crate::ops::DxOp;
use hlslc_bitcode::{BinaryOp, CastOp, Flags, Opcode, Predicate, TypeId, Value};
use hlslc_ir::{Components, Op, Scalar};
use smallvec::SmallVec;

pub fn aggregate(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    let types = &inst.module.types;
    match inst.op {
        Op::Construct => (0..inst.operands.len()).for_each(|operand| out.extend_from_slice(inst.scalars(operand))),
        Op::Insert => {
            out.extend_from_slice(inst.scalars(0));
            let start = scalars_before(types, inst.ty, inst.immediate) as usize;
            out[start..][..inst.scalars(1).len()].copy_from_slice(inst.scalars(1));
        }
        Op::Swizzle => {
            let components = Components(inst.immediate);
            out.extend((0..inst.result_count()).map(|at| inst.scalars(0)[components.get(at) as usize]));
        }
        Op::ExtractDynamic => {
            let stride = scalar_count(types, inst.ty) as usize;
            for at in 0..stride {
                let candidates: Scalars = inst.scalars(0).iter().copied().skip(at).step_by(stride).collect();
                out.push(code.pick(inst.value(1), &candidates));
            }
        }
        Op::Select => {
            let conditions = inst.scalars(0).iter().cycle();
            for ((&condition, &then), &otherwise) in conditions.zip(inst.scalars(1)).zip(inst.scalars(2)) {
                out.push(code.llvm.select(condition, then, otherwise));
            }
        }
        other => unreachable!("{other:?} is not emitted here"),
    }
}

/// Applies `emit` to each component of the operands.
pub fn by_component(inst: &Instruction, out: &mut Scalars, mut emit: impl FnMut(&[Value]) -> Value) {
    for at in 0..inst.scalars(0).len() {
        let operands: SmallVec<[Value; 4]> =
            (0..inst.operands.len()).map(|operand| inst.scalars(operand)[at]).collect();
        out.push(emit(&operands));
    }
}

/// One of three things, for floats, signed integers, and the rest.
fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// One component of an op of the arithmetic family, whose operands are `scalar`s.
pub fn arithmetic(code: &mut Code, op: Op, scalar: Scalar, result: Scalar, operands: &[Value]) -> Value {
    use {BinaryOp::*, Predicate::*};
    let x = operands[0];
    let flags = if scalar.is_float() { code.float_flags() } else { Flags::NONE };
    let mut compare = |predicate| code.llvm.compare(predicate, x, operands[1], flags);
    let binary = match op {
        Op::Equal => return compare(by_kind(scalar, FOeq, Eq, Eq)),
        Op::NotEqual => return compare(by_kind(scalar, FUne, Ne, Ne)),
        Op::Less => return compare(by_kind(scalar, FOlt, Slt, Ult)),
        Op::LessEqual => return compare(by_kind(scalar, FOle, Sle, Ule)),
        Op::Greater => return compare(by_kind(scalar, FOgt, Sgt, Ugt)),
        Op::GreaterEqual => return compare(by_kind(scalar, FOge, Sge, Uge)),
        Op::Convert => return code.convert(x, scalar, result),
        Op::Bitcast => return bitcast(code, x, scalar, result),
        Op::Negate => return negate(code, x, scalar),
        Op::Not => return code.binary_with(Xor, x, u64::MAX),
        Op::ShiftLeft => return shift(code, Shl, x, operands[1], scalar),
        Op::ShiftRight => return shift(code, by_kind(scalar, LShr, AShr, LShr), x, operands[1], scalar),
        // The validator rejects a constant zero divisor. Hardware gives all ones.
        Op::Divide | Op::Remainder if !scalar.is_float() && code.llvm.constant_bits(operands[1]) == Some(0) => {
            return code.llvm.scalar(register_type(scalar), u64::MAX);
        }
        Op::Add => by_kind(scalar, FAdd, Add, Add),
        Op::Subtract => by_kind(scalar, FSub, Sub, Sub),
        Op::Multiply => by_kind(scalar, FMul, Mul, Mul),
        Op::Divide => by_kind(scalar, FDiv, SDiv, UDiv),
        Op::Remainder => by_kind(scalar, FRem, SRem, URem),
        Op::And => And,
        Op::Or => Or,
        Op::Xor => Xor,
        other => unreachable!("{other:?} is not arithmetic"),
    };
    code.llvm.binary(binary, x, operands[1], flags)
}

fn bitcast(code: &mut Code, value: Value, from: Scalar, to: Scalar) -> Value {
    if register_type(from) == register_type(to) {
        return value;
    }
    let value = code.convert(value, from, full_precision(from));
    let value = code.cast(CastOp::Bitcast, value, register_type(full_precision(to)));
    code.convert(value, full_precision(to), to)
}

fn negate(code: &mut Code, value: Value, scalar: Scalar) -> Value {
    let ty = register_type(scalar);
    if scalar.is_float() {
        let negative_zero = code.llvm.scalar(ty, 1 << (register_bits(scalar) - 1));
        return code.llvm.binary(BinaryOp::FSub, negative_zero, value, code.float_flags());
    }
    let zero = code.llvm.zero(ty);
    code.binary(BinaryOp::Sub, zero, value)
}

/// LLVM leaves a shift by the width or more undefined, so the count is masked unless it is known to be small.
fn shift(code: &mut Code, op: BinaryOp, value: Value, count: Value, scalar: Scalar) -> Value {
    let mask = u64::from(register_bits(scalar) - 1);
    let llvm = &code.llvm;
    let is_small = matches!(llvm.opcode(count), Some(Opcode::Binary(BinaryOp::And, _)))
        && llvm.operands(count).iter().any(|&operand| llvm.constant_bits(operand).is_some_and(|bits| bits <= mask));
    let count = match llvm.constant_bits(count) {
        Some(bits) => code.llvm.scalar(register_type(scalar), bits & mask),
        None if is_small => count,
        None => code.binary_with(BinaryOp::And, count, mask),
    };
    code.binary(op, value, count)
}

/// One component of an op of the math family, whose operands are `scalar`s.
pub fn math(code: &mut Code, op: Op, scalar: Scalar, operands: &[Value]) -> Value {
    use DxOp::*;
    let x = operands[0];
    let operation = match op {
        Op::Abs if !scalar.is_float() => {
            let negated = negate(code, x, scalar);
            return code.op_on(IMax, &[x, negated]);
        }
        Op::IsNan => return classify(code, IsNaN, x, scalar),
        Op::IsInf => return classify(code, IsInf, x, scalar),
        Op::IsFinite => return classify(code, IsFinite, x, scalar),
        Op::FirstBitHigh => {
            // DXIL counts from the top.
            let from_top = code.op_on(if scalar.is_signed() { FirstbitSHi } else { FirstbitHi }, &[x]);
            let top = code.llvm.i32(register_bits(scalar) - 1);
            let from_bottom = code.binary(BinaryOp::Sub, top, from_top);
            let is_none = code.compare_with(Predicate::Eq, from_top, u64::MAX);
            let none = code.llvm.i32(u32::MAX);
            return code.llvm.select(is_none, none, from_bottom);
        }
        Op::HalfToFloat => return code.op(LegacyF16ToF32, arguments![x]),
        Op::FloatToHalf => return code.op(LegacyF32ToF16, arguments![x]),
        Op::MakeDouble => return code.join(x, operands[1], Scalar::F64),
        Op::DoubleLow => return code.split(x)[0],
        Op::DoubleHigh => return code.split(x)[1],
        Op::Abs => FAbs,
        Op::Min => by_kind(scalar, FMin, IMin, UMin),
        Op::Max => by_kind(scalar, FMax, IMax, UMax),
        Op::Fma if scalar == Scalar::F64 => Fma,
        Op::Mad | Op::Fma => by_kind(scalar, FMad, IMad, UMad),
        Op::Saturate => Saturate,
        Op::Floor => RoundDown,
        Op::Ceil => RoundUp,
        Op::Round => RoundNearest,
        Op::Trunc => RoundToZero,
        Op::Frac => Frc,
        Op::Sqrt => Sqrt,
        Op::Rsqrt => Rsqrt,
        Op::Exp2 => Exp,
        Op::Log2 => Log,
        Op::Sin => Sin,
        Op::Cos => Cos,
        Op::Tan => Tan,
        Op::Asin => Asin,
        Op::Acos => Acos,
        Op::Atan => Atan,
        Op::Sinh => Hsin,
        Op::Cosh => Hcos,
        Op::Tanh => Htan,
        Op::CountBits => Countbits,
        Op::FirstBitLow => FirstbitLo,
        Op::ReverseBits => Bfrev,
        other => unreachable!("{other:?} has a body in the standard library for DXIL"),
    };
    code.op_on(operation, operands)
}

/// The operation takes halves only from shader model 6.9, and never doubles.
fn classify(code: &mut Code, op: DxOp, value: Value, scalar: Scalar) -> Value {
    const INFINITY: u64 = f64::INFINITY.to_bits();
    if scalar == Scalar::F64 {
        let bits = code.cast(CastOp::Bitcast, value, TypeId::I64);
        let magnitude = code.binary_with(BinaryOp::And, bits, u64::MAX >> 1);
        let predicate = match op {
            DxOp::IsNaN => Predicate::Ugt,
            DxOp::IsInf => Predicate::Eq,
            _ => Predicate::Ult,
        };
        return code.compare_with(predicate, magnitude, INFINITY);
    }
    let value =
        if code.has_model(9) && scalar == Scalar::F16 { value } else { code.convert(value, scalar, Scalar::F32) };
    code.op_on(op, &[value])
}

pub fn geometry(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    let x = inst.scalars(0);
    let all_operands =
        || Arguments::of(&(0..inst.operands.len()).flat_map(|at| inst.scalars(at)).copied().collect::<Scalars>());
    let pack = |code: &mut Code, mode: u8| {
        let mut list = Arguments::of(x);
        list.0.insert(0, mode.into());
        code.op_as(DxOp::Pack4x8, register_type(inst.operand_scalar(0)), &list.0)
    };
    let result = match inst.op {
        Op::Dot => dot(code, x, inst.scalars(1), inst.result_scalar()),
        Op::Any | Op::All => {
            let op = if inst.op == Op::Any { BinaryOp::Or } else { BinaryOp::And };
            x[1..].iter().fold(x[0], |sum, &next| code.binary(op, sum, next))
        }
        Op::Dot4AddPacked => {
            let op = if inst.result_scalar().is_signed() { DxOp::Dot4AddI8Packed } else { DxOp::Dot4AddU8Packed };
            code.op(op, arguments![inst.value(2), x[0], inst.value(1)])
        }
        // Without 16-bit types, a half is a float.
        Op::Dot2Add if inst.operand_scalar(0) == Scalar::F32 => {
            let product = dot(code, x, inst.scalars(1), Scalar::F32);
            arithmetic(code, Op::Add, Scalar::F32, Scalar::F32, &[product, inst.value(2)])
        }
        Op::Dot2Add => {
            let mut list = all_operands();
            list.0.rotate_right(1);
            code.op(DxOp::Dot2AddHalf, &list.0)
        }
        Op::Msad => return by_component(inst, out, |operands| code.op_on(DxOp::Msad, operands)),
        Op::Unpack4x8 => {
            let scalar = inst.result_scalar();
            let list = arguments![u8::from(scalar.is_signed()), x[0]];
            let unpacked = code.op_as(DxOp::Unpack4x8, register_type(scalar), list);
            return out.extend(code.members(unpacked, 4));
        }
        Op::Pack4x8 => pack(code, 0),
        Op::Pack4x8ClampUnsigned => pack(code, 1),
        Op::Pack4x8ClampSigned => pack(code, 2),
        other => unreachable!("{other:?} is spelt out before DXIL is emitted"),
    };
    out.push(result);
}

fn dot(code: &mut Code, x: &[Value], y: &[Value], scalar: Scalar) -> Value {
    let has_operation = scalar.is_float() && scalar != Scalar::F64;
    match [DxOp::Dot2, DxOp::Dot3, DxOp::Dot4].get(x.len().wrapping_sub(2)).filter(|_| has_operation) {
        Some(&op) => code.op_on(op, &x.iter().chain(y).copied().collect::<Scalars>()),
        None => {
            let first = arithmetic(code, Op::Multiply, scalar, scalar, &[x[0], y[0]]);
            x.iter().zip(y).skip(1).fold(first, |sum, (&x, &y)| math(code, Op::Mad, scalar, &[x, y, sum]))
        }
    }
}
