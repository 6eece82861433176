//! Matrix products and transposes, for the shapes and targets that have no op.

use super::Emitter;
use hlslc_ir::{Op, Target, Type, TypeId, Value, Values};

/// SPIR-V has only float matrices of at least two rows and two columns.
fn is_native(emit: &Emitter, target: Target, operands: &[Value]) -> bool {
    let is_native = |&operand: &Value| match emit.shape(operand) {
        Type::Matrix { scalar, rows, columns } => scalar.is_float() && rows > 1 && columns > 1,
        _ => true,
    };
    target == Target::Spirv && operands.iter().all(is_native)
}

/// `x` times `y`, of which at least one is a matrix.
pub fn multiply(emit: &mut Emitter, target: Target, ty: TypeId, x: Value, y: Value) -> Value {
    if is_native(emit, target, &[x, y]) {
        return emit.emit(Op::MatrixMultiply, ty, &[x, y]);
    }
    let is_matrix = |value| matches!(emit.shape(value), Type::Matrix { .. });
    let (x_is_matrix, y_is_matrix) = (is_matrix(x), is_matrix(y));
    let y_parts = if y_is_matrix { emit.parts(y) } else { Values::new() };
    if !x_is_matrix {
        return weighted_sum(emit, x, &y_parts);
    }
    let rows = emit.parts(x);
    let product = |row| if y_is_matrix { weighted_sum(emit, row, &y_parts) } else { dot(emit, row, y) };
    let parts: Values = rows.into_iter().map(product).collect();
    emit.construct(ty, &parts)
}

/// The sum of `rows`, each times its component of `weights`.
fn weighted_sum(emit: &mut Emitter, weights: Value, rows: &[Value]) -> Value {
    let mut sum = None;
    for (weight, &row) in emit.parts(weights).into_iter().zip(rows) {
        let weight = emit.splat(emit.type_of(row), weight);
        sum = Some(match sum {
            None => emit.apply(Op::Multiply, &[weight, row]),
            Some(sum) => emit.apply(Op::Mad, &[weight, row, sum]),
        });
    }
    sum.expect("a matrix has a row")
}

pub fn dot(emit: &mut Emitter, x: Value, y: Value) -> Value {
    match emit.shape(x) {
        Type::Vector(scalar, _) => emit.emit(Op::Dot, TypeId::scalar(scalar), &[x, y]),
        _ => emit.apply(Op::Multiply, &[x, y]),
    }
}

pub fn transpose(emit: &mut Emitter, target: Target, ty: TypeId, matrix: Value) -> Value {
    if is_native(emit, target, &[matrix]) && matrix.as_constant().is_none() {
        return emit.emit(Op::Transpose, ty, &[matrix]);
    }
    let rows: Vec<Values> = emit.parts(matrix).into_iter().map(|row| emit.parts(row)).collect();
    let column = |column: usize| emit.vector(&rows.iter().map(|row| row[column]).collect::<Values>());
    let columns: Values = (0..rows[0].len()).map(column).collect();
    emit.construct(ty, &columns)
}
