//! Math and wave ops on the types and shapes that Vulkan does not have them for.

use super::{Subject, apply_constant, convert, gather};
use hlslc_ir::{Builder, Op, Scalar, Type, TypeId, Value, Values};

pub(super) fn expand(builder: &mut Builder, subject: &Subject) -> Option<Value> {
    let &x = subject.operands.first()?;
    let types = &builder.module.types;
    let scalar = types.scalar_of(builder.type_of(x))?;
    let is_vector = matches!(types[subject.ty], Type::Vector(..));
    Some(match subject.op {
        Op::HalfToFloat | Op::FloatToHalf | Op::MakeDouble | Op::DoubleLow | Op::DoubleHigh | Op::WaveAllEqual
            if is_vector =>
        {
            gather(builder, subject.ty, |builder, index| {
                let operands: Values = subject.operands.iter().map(|&vector| builder.extract(vector, index)).collect();
                builder.emit(subject.op, builder.module.types.element(subject.ty, 0), &operands)
            })
        }
        // Vulkan leaves `OpSRem` of a negative number undefined, and some drivers compute it unsigned.
        Op::Remainder if scalar.is_signed() => {
            let quotient = builder.apply(Op::Divide, &subject.operands);
            let multiple = builder.apply(Op::Multiply, &[quotient, subject.operands[1]]);
            builder.apply(Op::Subtract, &[x, multiple])
        }
        // Vulkan's sign has the type of its operand, and takes nothing unsigned.
        Op::Sign => {
            let sign =
                if scalar.is_unsigned() { convert(builder, x, Scalar::Bool) } else { builder.apply(Op::Sign, &[x]) };
            convert(builder, sign, Scalar::I32)
        }
        Op::Mad if !scalar.is_float() => {
            let product = builder.apply(Op::Multiply, &subject.operands[..2]);
            builder.apply(Op::Add, &[product, subject.operands[2]])
        }
        Op::Dot if !scalar.is_float() => {
            let length = types.element_count(builder.type_of(x))?;
            let products = builder.apply(Op::Multiply, &subject.operands);
            (1..length).fold(builder.extract(products, 0), |sum, index| {
                let product = builder.extract(products, index);
                builder.apply(Op::Add, &[sum, product])
            })
        }
        Op::CountBits | Op::FirstBitHigh | Op::FirstBitLow | Op::ReverseBits => match scalar.bits() {
            16 => bits_of_short(builder, subject.op, x, scalar),
            64 => bits_of_long(builder, subject.op, x, scalar),
            _ => return None,
        },
        Op::QuadAny | Op::QuadAll => [Op::QuadReadAcrossX, Op::QuadReadAcrossY].into_iter().fold(x, |own, across| {
            let other = builder.apply(across, &[own]);
            builder.apply(if subject.op == Op::QuadAny { Op::Or } else { Op::And }, &[own, other])
        }),
        // A quad broadcast needs a lane that is the same throughout the wave.
        Op::QuadReadLaneAt if subject.operands[1].as_constant().is_none() => {
            let own = builder.emit(Op::WaveLaneIndex, TypeId::U32, &[]);
            let quad = apply_constant(builder, Op::And, own, (!3u32).into());
            let within = convert(builder, subject.operands[1], Scalar::U32);
            let lane = builder.apply(Op::Or, &[quad, within]);
            builder.apply(Op::WaveReadLaneAt, &[x, lane])
        }
        _ => return None,
    })
}

/// Vulkan's bit ops take only 32-bit integers.
fn bits_of_short(builder: &mut Builder, op: Op, x: Value, scalar: Scalar) -> Value {
    let word = if op == Op::FirstBitHigh && scalar.is_signed() {
        convert(builder, x, Scalar::I32)
    } else {
        let unsigned = convert(builder, x, Scalar::U16);
        convert(builder, unsigned, Scalar::U32)
    };
    let result = builder.apply_as(op, Scalar::U32, &[word]);
    if op != Op::ReverseBits {
        return result;
    }
    let low = apply_constant(builder, Op::ShiftRight, result, 16);
    convert(builder, low, scalar)
}

fn bits_of_long(builder: &mut Builder, op: Op, mut x: Value, scalar: Scalar) -> Value {
    if op == Op::FirstBitHigh && scalar.is_signed() {
        let sign = apply_constant(builder, Op::ShiftRight, x, 63);
        x = builder.apply(Op::Xor, &[x, sign]);
    }
    let high = apply_constant(builder, Op::ShiftRight, x, 32);
    let [low, high] = [x, high].map(|half| {
        let word = convert(builder, half, Scalar::U32);
        builder.apply(op, &[word])
    });
    match op {
        Op::CountBits => builder.apply(Op::Add, &[low, high]),
        Op::ReverseBits => {
            let [low, high] = [low, high].map(|half| convert(builder, half, scalar));
            let moved = apply_constant(builder, Op::ShiftLeft, low, 32);
            builder.apply(Op::Or, &[moved, high])
        }
        // A half without a bit gives all ones: the highest result if unsigned, and the lowest if signed.
        _ => {
            let high = apply_constant(builder, Op::Or, high, 32);
            if op == Op::FirstBitLow {
                return builder.apply(Op::Min, &[low, high]);
            }
            let signed = [low, high].map(|half| convert(builder, half, Scalar::I32));
            let highest = builder.apply(Op::Max, &signed);
            convert(builder, highest, Scalar::U32)
        }
    }
}
