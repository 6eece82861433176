//! Wave, quad and interpolation ops on the types and shapes that DXIL does not have them for.

use super::{components, construct, convert, operands};
use hlslc_ir::{Builder, Inst, Op, Scalar, Value, Values};

/// Most wave operations move a bool as an integer.
pub fn widen_bools(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let takes_bools = matches!(
        inst.op,
        Op::WaveIsFirstLane
            | Op::WaveAnyTrue
            | Op::WaveAllTrue
            | Op::WaveAllEqual
            | Op::WaveReadLaneAt
            | Op::WaveReadLaneFirst
            | Op::QuadAny
            | Op::QuadAll
    );
    if takes_bools || builder.module.types.scalar_of(inst.ty) != Some(Scalar::Bool) {
        return None;
    }
    Some(apply_to_integers(builder, inst.op, operands(builder, inst)))
}

/// An op whose first operand and result are bools.
fn apply_to_integers(builder: &mut Builder, op: Op, mut operands: Values) -> Value {
    operands[0] = convert(builder, operands[0], Scalar::U32);
    let result = builder.apply(op, &operands);
    convert(builder, result, Scalar::Bool)
}

/// Before shader model 6.7, a vote reads the other three lanes.
pub fn quad_vote(builder: &mut Builder, inst: &Inst) -> Value {
    let own = operands(builder, inst);
    let combine = if inst.op == Op::QuadAny { Op::Or } else { Op::And };
    let mut vote = own[0];
    for across in [Op::QuadReadAcrossX, Op::QuadReadAcrossY, Op::QuadReadAcrossDiagonal] {
        let other = apply_to_integers(builder, across, own.clone());
        vote = builder.apply(combine, &[vote, other]);
    }
    vote
}

/// The lanes that agree in every component.
pub fn match_components(builder: &mut Builder, inst: &Inst) -> Value {
    let mut value = operands(builder, inst)[0];
    if super::scalar_of(builder, value) == Scalar::Bool {
        value = convert(builder, value, Scalar::U32);
    }
    if builder.module.types.is_long_vector(builder.type_of(value)) {
        return builder.emit(Op::WaveMatch, inst.ty, &[value]);
    }
    let parts = components(builder, value);
    let scalars: Values = parts.into_iter().flat_map(|row| components(builder, row)).collect();
    let mut lanes = builder.emit(Op::WaveMatch, inst.ty, &scalars[..1]);
    for &scalar in &scalars[1..] {
        let matching = builder.emit(Op::WaveMatch, inst.ty, &[scalar]);
        lanes = builder.apply(Op::And, &[lanes, matching]);
    }
    lanes
}

/// Applies an op that evaluates an input to each of its scalars. `at` is the op's other operand, if it has one.
pub fn evaluate_scalars(builder: &mut Builder, op: Op, input: Value, at: &[Value]) -> Value {
    let ty = builder.pointee(input);
    if builder.module.types.element_count(ty).is_none() {
        return builder.emit(op, ty, &[&[input], at].concat());
    }
    construct(builder, ty, |builder, index| {
        let part = builder.access_at(input, index);
        evaluate_scalars(builder, op, part, at)
    })
}
