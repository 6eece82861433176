//! Math on the types that DXIL has no operation for.

use super::{components, construct, convert, operands, scalar_of};
use crate::scalars::full_precision;
use hlslc_ir::{Builder, Inst, Op, Scalar, Value, Values};

pub fn integer_abs(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let x = operands(builder, inst)[0];
    match scalar_of(builder, x) {
        scalar if scalar.is_float() => None,
        scalar if scalar.is_signed() => {
            let negated = builder.apply(Op::Negate, &[x]);
            Some(builder.apply(Op::Max, &[x, negated]))
        }
        _ => Some(x),
    }
}

/// A min-precision number has 16 bits in a register, and HLSL gives it the bits of a 32-bit number.
pub fn min_precision_bitcast(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let x = builder.function.list(inst.operands)[0];
    let from = scalar_of(builder, x);
    let to = builder.module.types.scalar_of(inst.ty)?;
    let keeps_register = match [from, to].map(Scalar::is_min_precision) {
        [false, false] => true,
        [true, true] => from.is_float() == to.is_float(),
        _ => false,
    };
    if keeps_register {
        return None;
    }
    let wide = convert(builder, x, full_precision(from));
    let bits = builder.apply_as(Op::Bitcast, full_precision(to), &[wide]);
    Some(convert(builder, bits, to))
}

/// DXIL classifies floats, halves only from shader model 6.9, and never doubles.
pub fn classify(builder: &mut Builder, inst: &Inst, minor: u8) -> Option<Value> {
    let x = operands(builder, inst)[0];
    match scalar_of(builder, x) {
        Scalar::F32 => None,
        Scalar::F16 if minor >= 9 => None,
        Scalar::F64 => {
            let bits = builder.apply_as(Op::Bitcast, Scalar::U64, &[x]);
            let without_sign = builder.module.splat_constant(builder.type_of(bits), u64::MAX >> 1);
            let infinity = builder.module.splat_constant(builder.type_of(bits), f64::INFINITY.to_bits());
            let magnitude = builder.apply(Op::And, &[bits, without_sign]);
            let comparison = match inst.op {
                Op::IsNan => Op::Greater,
                Op::IsInf => Op::Equal,
                _ => Op::Less,
            };
            Some(builder.emit(comparison, inst.ty, &[magnitude, infinity]))
        }
        _ => {
            let float = convert(builder, x, Scalar::F32);
            Some(builder.emit(inst.op, inst.ty, &[float]))
        }
    }
}

/// Applies an op that DXIL has only for scalars to each component of a long vector.
pub fn split_long_vector(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    if !builder.module.types.is_long_vector(inst.ty) {
        return None;
    }
    let vectors = operands(builder, inst);
    let scalar = builder.module.types.element(inst.ty, 0);
    Some(construct(builder, inst.ty, |builder, index| {
        let scalars: Values = vectors.iter().map(|&vector| builder.extract(vector, index)).collect();
        builder.emit(inst.op, scalar, &scalars)
    }))
}

/// DXIL's dot products take floats or halves. The optimiser spells out those of integers.
pub fn dot(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let &[x, y] = builder.function.list(inst.operands) else { return None };
    if scalar_of(builder, x) != Scalar::F64 {
        return None;
    }
    let xs = components(builder, x);
    let ys = components(builder, y);
    let mut sum = builder.apply(Op::Multiply, &[xs[0], ys[0]]);
    for (&x, &y) in xs.iter().zip(&ys).skip(1) {
        sum = builder.apply(Op::Mad, &[x, y, sum]);
    }
    Some(sum)
}

/// Without 16-bit types, a half is a float.
pub fn dot2_add(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let &[x, y, sum] = builder.function.list(inst.operands) else { return None };
    if scalar_of(builder, x) != Scalar::F32 {
        return None;
    }
    let product = builder.emit(Op::Dot, inst.ty, &[x, y]);
    Some(builder.apply(Op::Add, &[product, sum]))
}
