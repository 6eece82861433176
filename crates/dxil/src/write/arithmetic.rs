//! Ops that compute a result from their operands alone. The optimiser has split the component-wise ones into scalars,
//! except on [long vectors](super::long_vectors).

use super::arguments::{Arguments, arguments};
use super::code::{Code, Scalars};
use super::instruction::Instruction;
use super::long_vectors;
use crate::ops::DxOp;
use crate::scalars::{register_bits, register_type};
use crate::values::scalars_before;
use hlslc_bitcode::{BinaryOp, CastOp, Predicate, Value};
use hlslc_ir::{self as ir, Constant, Op, Scalar, family};
use smallvec::smallvec;

pub fn aggregate(code: &mut Code, op: family::Aggregate, inst: &Instruction) -> Scalars {
    use family::Aggregate::*;
    let types = &inst.module.types;
    let is_in_long_vector = || types.is_long_vector(inst.module.type_of(inst.function, inst.operands[0]));
    match op {
        Construct if types.is_long_vector(inst.ty) => smallvec![long_vectors::construct(code, inst)],
        Extract | ExtractDynamic if is_in_long_vector() => smallvec![long_vectors::extract(code, inst)],
        Construct => inst.all_scalars(),
        Extract => {
            let aggregate = inst.module.type_of(inst.function, inst.operands[0]);
            let start = scalars_before(types, aggregate, inst.immediate) as usize;
            inst.scalars(0)[start..][..inst.result_count() as usize].into()
        }
        Select => {
            let [conditions, then, otherwise] = inst.operands();
            let choices = conditions.iter().cycle().zip(then).zip(otherwise);
            choices.map(|((&condition, &then), &otherwise)| code.select(condition, then, otherwise)).collect()
        }
        Insert | Swizzle | ExtractDynamic => inst.expanded(),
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

pub fn arithmetic(code: &mut Code, op: family::Arithmetic, inst: &Instruction) -> Value {
    use {BinaryOp as B, Predicate as P, family::Arithmetic::*};
    let scalar = inst.operand_scalar(0);
    let x = inst.value(0);
    let y = || inst.value(1);
    match op {
        Convert => code.convert(x, scalar, inst.result_scalar()),
        Bitcast => {
            let to = code.shaped_like(inst.result_scalar(), x);
            code.cast(CastOp::Bitcast, x, to)
        }
        Negate => negate(code, x, scalar),
        Not => code.binary_with(B::Xor, x, u64::MAX),
        // The validator rejects a constant zero divisor. Hardware gives all ones.
        Divide | Remainder if !scalar.is_float() && code.llvm.constant_bits(y()) == Some(0) => {
            code.llvm.scalar(code.llvm.type_of(x), u64::MAX)
        }
        Add => code.arithmetic(by_kind(scalar, B::FAdd, B::Add, B::Add), x, y()),
        Subtract => code.arithmetic(by_kind(scalar, B::FSub, B::Sub, B::Sub), x, y()),
        Multiply => code.arithmetic(by_kind(scalar, B::FMul, B::Mul, B::Mul), x, y()),
        Divide => code.arithmetic(by_kind(scalar, B::FDiv, B::SDiv, B::UDiv), x, y()),
        Remainder => code.arithmetic(by_kind(scalar, B::FRem, B::SRem, B::URem), x, y()),
        And => code.arithmetic(B::And, x, y()),
        Or => code.arithmetic(B::Or, x, y()),
        Xor => code.arithmetic(B::Xor, x, y()),
        ShiftLeft => shift(code, B::Shl, inst),
        ShiftRight => shift(code, if scalar.is_signed() { B::AShr } else { B::LShr }, inst),
        Equal => code.compare(by_kind(scalar, P::FOeq, P::Eq, P::Eq), x, y()),
        NotEqual => code.compare(by_kind(scalar, P::FUne, P::Ne, P::Ne), x, y()),
        Less => code.compare(by_kind(scalar, P::FOlt, P::Slt, P::Ult), x, y()),
        LessEqual => code.compare(by_kind(scalar, P::FOle, P::Sle, P::Ule), x, y()),
        Greater => code.compare(by_kind(scalar, P::FOgt, P::Sgt, P::Ugt), x, y()),
        GreaterEqual => code.compare(by_kind(scalar, P::FOge, P::Sge, P::Uge), x, y()),
    }
}

fn negate(code: &mut Code, value: Value, scalar: Scalar) -> Value {
    let ty = code.llvm.type_of(value);
    if scalar.is_float() {
        let negative_zero = code.llvm.scalar(ty, 1 << (register_bits(scalar) - 1));
        return code.arithmetic(BinaryOp::FSub, negative_zero, value);
    }
    let zero = code.llvm.zero(ty);
    code.binary(BinaryOp::Sub, zero, value)
}

/// LLVM leaves a shift by the width or more undefined, so the count is masked unless it is known to be small.
fn shift(code: &mut Code, op: BinaryOp, inst: &Instruction) -> Value {
    let scalar = inst.operand_scalar(0);
    let mask = u64::from(register_bits(scalar) - 1);
    let is_small_constant = |&operand| is_constant_within(inst.module, operand, mask);
    let mut source = inst.operands[1];
    if let Some(&[same_bits]) = inst.function.operands_if(Op::Bitcast, source) {
        source = same_bits;
    }
    let is_masked = inst.function.operands_if(Op::And, source).is_some_and(|it| it.iter().any(is_small_constant));
    let count = inst.value(1);
    let count = match code.llvm.constant_bits(count) {
        Some(bits) => code.llvm.scalar(code.llvm.type_of(count), bits & mask),
        None if is_masked || is_small_constant(&source) => count,
        None => code.binary_with(BinaryOp::And, count, mask),
    };
    code.binary(op, inst.value(0), count)
}

/// Whether `value` is a constant of which no component is above `most`.
fn is_constant_within(module: &ir::Module, value: ir::Value, most: u64) -> bool {
    match module.constants.get(value) {
        Some(Constant::Composite(components)) => components.iter().all(|&it| is_constant_within(module, it, most)),
        _ => module.constants.bits(value).is_some_and(|bits| bits <= most),
    }
}

pub fn math(code: &mut Code, op: family::Math, inst: &Instruction) -> Value {
    use {DxOp as Dx, family::Math::*};
    let scalar = inst.operand_scalar(0);
    let x = inst.value(0);
    let operation = match op {
        Abs => Dx::FAbs,
        Min => by_kind(scalar, Dx::FMin, Dx::IMin, Dx::UMin),
        Max => by_kind(scalar, Dx::FMax, Dx::IMax, Dx::UMax),
        Fma if scalar == Scalar::F64 => Dx::Fma,
        Mad | Fma => by_kind(scalar, Dx::FMad, Dx::IMad, Dx::UMad),
        Saturate => Dx::Saturate,
        Floor => Dx::RoundDown,
        Ceil => Dx::RoundUp,
        Round => Dx::RoundNearest,
        Trunc => Dx::RoundToZero,
        Frac => Dx::Frc,
        Sqrt => Dx::Sqrt,
        Rsqrt => Dx::Rsqrt,
        Exp2 => Dx::Exp,
        Log2 => Dx::Log,
        Sin => Dx::Sin,
        Cos => Dx::Cos,
        Tan => Dx::Tan,
        Asin => Dx::Asin,
        Acos => Dx::Acos,
        Atan => Dx::Atan,
        Sinh => Dx::Hsin,
        Cosh => Dx::Hcos,
        Tanh => Dx::Htan,
        IsNan => Dx::IsNaN,
        IsInf => Dx::IsInf,
        IsFinite => Dx::IsFinite,
        CountBits => Dx::Countbits,
        FirstBitLow => Dx::FirstbitLo,
        ReverseBits => Dx::Bfrev,
        FirstBitHigh => return first_bit_high(code, x, scalar),
        HalfToFloat => return code.op(Dx::LegacyF16ToF32, arguments![x]),
        FloatToHalf => return code.op(Dx::LegacyF32ToF16, arguments![x]),
        MakeDouble => return code.join(x, inst.value(1), Scalar::F64),
        DoubleLow => return code.split(x)[0],
        DoubleHigh => return code.split(x)[1],
        Clamp | Sign | Exp | Log | Pow | Atan2 | Lerp | Step | Smoothstep => inst.expanded(),
    };
    code.op_on(operation, &inst.all_scalars())
}

/// DXIL counts from the top, and HLSL from the bottom.
fn first_bit_high(code: &mut Code, value: Value, scalar: Scalar) -> Value {
    let from_top = code.op_on(if scalar.is_signed() { DxOp::FirstbitSHi } else { DxOp::FirstbitHi }, &[value]);
    let ty = code.llvm.type_of(from_top);
    let top = code.llvm.scalar(ty, u64::from(register_bits(scalar) - 1));
    let from_bottom = code.binary(BinaryOp::Sub, top, from_top);
    let none = code.llvm.scalar(ty, u64::MAX);
    let is_none = code.compare(Predicate::Eq, from_top, none);
    code.select(is_none, none, from_bottom)
}

pub fn geometry(code: &mut Code, op: family::Geometry, inst: &Instruction) -> Scalars {
    use family::Geometry::*;
    let mut scalars = inst.all_scalars();
    let pack = |code: &mut Code, mode: u8| {
        let mut list = Arguments::default();
        list.push(mode);
        list.extend(inst.scalars(0));
        code.op_as(DxOp::Pack4x8, register_type(inst.operand_scalar(0)), &list)
    };
    let result = match op {
        // A long vector counts as one scalar, and only such vectors are left in `Any` and `All`.
        Dot => code.op_on([DxOp::FDot, DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][inst.scalars(0).len() - 1], &scalars),
        Any => code.op_on(DxOp::VectorReduceOr, &scalars),
        All => code.op_on(DxOp::VectorReduceAnd, &scalars),
        Msad => code.op_on(DxOp::Msad, &scalars),
        // These two operations take the sum first.
        Dot4AddPacked => {
            scalars.rotate_right(1);
            let is_signed = inst.result_scalar().is_signed();
            code.op_on(if is_signed { DxOp::Dot4AddI8Packed } else { DxOp::Dot4AddU8Packed }, &scalars)
        }
        Dot2Add => {
            scalars.rotate_right(1);
            code.op_on(DxOp::Dot2AddHalf, &scalars)
        }
        Unpack4x8 => {
            let scalar = inst.result_scalar();
            let list = arguments![u8::from(scalar.is_signed()), scalars[0]];
            let unpacked = code.op_as(DxOp::Unpack4x8, register_type(scalar), list);
            return code.members(unpacked, 4);
        }
        Pack4x8 => pack(code, 0),
        Pack4x8ClampUnsigned => pack(code, 1),
        Pack4x8ClampSigned => pack(code, 2),
        Cross | Length | Distance | Normalize | Reflect | Refract | MatrixMultiply | Transpose | Determinant => {
            inst.expanded()
        }
    };
    smallvec![result]
}
