//! Matrix products and transposes. Where the target has no instruction for one, it is spelt out by rows.

use super::Folder;
use hlslc_ir::{Op, Type, TypeId, Value, Values};

impl Folder<'_> {
    fn is_matrix(&self, value: Value) -> bool {
        matches!(self.types()[self.type_of(value)], Type::Matrix { .. })
    }

    /// Whether the target can take `value` as an operand of these ops.
    fn is_native(&self, value: Value) -> bool {
        match self.types()[self.type_of(value)] {
            Type::Matrix { scalar, rows, columns } => {
                self.rules.target.has_matrices && scalar.is_float() && rows > 1 && columns > 1
            }
            _ => true,
        }
    }

    /// `x` times `y`, of which at least one is a matrix.
    pub(super) fn matrix_multiply(&mut self, ty: TypeId, x: Value, y: Value) -> Value {
        if !self.is_native(x) || !self.is_native(y) {
            return self.multiply_by_rows(ty, x, y);
        }
        if self.is_inexact() && (self.uniform_bits(x) == Some(0) || self.uniform_bits(y) == Some(0)) {
            return self.out.module.zero(ty);
        }
        // A vector's product with a transposed matrix is its product with the matrix, from the other side.
        if self.is_vector(ty) {
            if let Some([matrix]) = self.matching(Op::Transpose, x) {
                return self.matrix_multiply(ty, y, matrix);
            }
            if let Some([matrix]) = self.matching(Op::Transpose, y) {
                return self.matrix_multiply(ty, matrix, x);
            }
        }
        self.number(Op::MatrixMultiply, ty, 0, &[x, y])
    }

    fn multiply_by_rows(&mut self, ty: TypeId, x: Value, y: Value) -> Value {
        if !self.is_matrix(y) {
            let products: Values = self.elements(x).into_iter().map(|row| self.row_times_column(row, y)).collect();
            return self.vector(ty, &products);
        }
        let y_rows = self.elements(y);
        if !self.is_matrix(x) {
            return self.weighted_sum(x, &y_rows);
        }
        let rows: Values = self.elements(x).into_iter().map(|row| self.weighted_sum(row, &y_rows)).collect();
        self.construct(ty, &rows)
    }

    fn row_times_column(&mut self, row: Value, column: Value) -> Value {
        let ty = self.type_of(row);
        match self.types()[ty] {
            Type::Vector(scalar, _) => self.geometry(Op::Dot, TypeId::scalar(scalar), &[row, column]),
            _ => self.component_wise(Op::Multiply, ty, &[row, column]),
        }
    }

    /// The sum of `rows`, each times its component of `weights`.
    fn weighted_sum(&mut self, weights: Value, rows: &[Value]) -> Value {
        let ty = self.type_of(rows[0]);
        let mut sum = None;
        for (weight, &row) in self.components(weights).into_iter().zip(rows) {
            let weight = self.splat(ty, weight);
            sum = Some(match sum {
                None => self.component_wise(Op::Multiply, ty, &[weight, row]),
                Some(sum) => self.component_wise(Op::Mad, ty, &[weight, row, sum]),
            });
        }
        sum.expect("a matrix has a row")
    }

    pub(super) fn transpose(&mut self, ty: TypeId, matrix: Value) -> Value {
        if let Some([original]) = self.matching(Op::Transpose, matrix) {
            return original;
        }
        if self.is_native(matrix) && matrix.as_inst().is_some() {
            return self.number(Op::Transpose, ty, 0, &[matrix]);
        }
        let rows: Vec<Values> = self.elements(matrix).into_iter().map(|row| self.components(row)).collect();
        let column_type = self.types().element(ty, 0);
        let column = |at: usize| self.vector(column_type, &rows.iter().map(|row| row[at]).collect::<Values>());
        let columns: Values = (0..rows[0].len()).map(column).collect();
        self.construct(ty, &columns)
    }

    /// The components of a row, which is a scalar if there is only one.
    fn components(&mut self, row: Value) -> Values {
        if self.is_vector(self.type_of(row)) { self.elements(row) } else { Values::from_elem(row, 1) }
    }

    /// The reverse of `components`.
    fn vector(&mut self, ty: TypeId, components: &[Value]) -> Value {
        if self.is_vector(ty) { self.construct(ty, components) } else { components[0] }
    }
}
