//! Ops on whole vectors and matrices. With constant operands they are spelt out, and so fold.

use super::Folder;
use hlslc_ir::{Op, TypeId, Value, Values};

impl Folder<'_> {
    pub(super) fn geometry(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let mut operands = Values::from_slice(operands);
        for operand in &mut operands {
            if self.is_undefined(*operand) {
                *operand = self.out.module.zero(self.type_of(*operand));
            }
        }
        self.simplify_geometry(op, ty, &operands).unwrap_or_else(|| self.number(op, ty, 0, &operands))
    }

    fn simplify_geometry(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let is_constant = operands.iter().all(|operand| operand.as_inst().is_none());
        let is_listed = |value| self.out.function.definition(value).is_none_or(|inst| inst.op == Op::Construct);
        let has_zero = operands.iter().any(|&operand| self.uniform_bits(operand) == Some(0));
        Some(match (op, operands) {
            (Op::Any | Op::All, &[x]) if self.rules.scalarize || is_listed(x) => {
                self.reduce(if op == Op::Any { Op::Or } else { Op::And }, ty, x)
            }
            (Op::Dot, &[x, y]) if is_constant || self.rules.scalarize && !self.scalar_of(ty).is_float() => {
                self.dot(ty, x, y)
            }
            (Op::Dot | Op::Cross | Op::MatrixMultiply, _) if has_zero && self.is_inexact() => self.out.module.zero(ty),
            (Op::Length, &[x]) if is_constant && self.is_vector(self.type_of(x)) => {
                let square = self.dot(ty, x, x);
                self.component_wise(Op::Sqrt, ty, &[square])
            }
            (Op::Normalize, &[x]) if is_constant && self.is_vector(ty) => {
                let length = self.geometry(Op::Length, self.types().element(ty, 0), &[x]);
                let lengths = self.splat(ty, length);
                self.component_wise(Op::Divide, ty, &[x, lengths])
            }
            (Op::Transpose, &[x]) if is_constant => {
                let rows = self.elements(x);
                self.by_component(ty, &rows, |folder, row, column| folder.construct(row, column))
            }
            (Op::Transpose, &[x]) => self.matching::<1>(Op::Transpose, x)?[0],
            (Op::MatrixMultiply, &[x, y]) if self.is_vector(ty) => {
                // A product with a transposed matrix is the product from the other side.
                let plain = |matrix| self.matching(Op::Transpose, matrix).map(|[matrix]| matrix);
                let swapped = plain(x).map(|x| [y, x]).or_else(|| plain(y).map(|y| [y, x]))?;
                self.geometry(op, ty, &swapped)
            }
            _ => return None,
        })
    }

    fn dot(&mut self, ty: TypeId, x: Value, y: Value) -> Value {
        let products = self.component_wise(Op::Multiply, self.type_of(x), &[x, y]);
        self.reduce(Op::Add, ty, products)
    }

    fn reduce(&mut self, op: Op, ty: TypeId, vector: Value) -> Value {
        let components = self.elements(vector).into_iter();
        components.reduce(|all, component| self.component_wise(op, ty, &[all, component])).unwrap_or(vector)
    }
}
