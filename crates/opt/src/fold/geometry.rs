//! Ops on whole vectors. With constant operands they are spelt out, and so fold.

use super::Folder;
use hlslc_ir::{Op, TypeId, Value, Values};

impl Folder<'_> {
    pub(super) fn geometry(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let operands: Values = operands.iter().map(|&operand| self.or_zero(operand)).collect();
        let is_constant = operands.iter().all(|operand| operand.as_constant().is_some());
        let is_listed = |value| self.out.function.definition(value).is_none_or(|inst| inst.op == Op::Construct);
        let has_zero = operands.iter().any(|&operand| self.uniform_bits(operand) == Some(0));
        match (op, &operands[..]) {
            (Op::MatrixMultiply, &[x, y]) => self.matrix_multiply(ty, x, y),
            (Op::Transpose, &[x]) => self.transpose(ty, x),
            (Op::Any | Op::All, &[x]) if self.takes_apart(self.type_of(x)) || is_listed(x) => {
                self.reduce(if op == Op::Any { Op::Or } else { Op::And }, ty, x)
            }
            (Op::Dot, &[x, y]) if is_constant || self.rules.scalarize && !self.scalar_of(ty).is_float() => {
                self.dot(ty, x, y)
            }
            (Op::Dot | Op::Cross, _) if has_zero && self.is_inexact() => self.out.module.zero(ty),
            // Lighting asks for `dot(n, l)` and `reflect(-l, n)`, which have one dot product once the sign is outside.
            (Op::Dot | Op::Reflect, &[x, y]) | (Op::Dot, &[y, x])
                if self.has_op(op)
                    && let Some(x) = self.without_negation(x) =>
            {
                let positive = self.geometry(op, ty, &[x, y]);
                self.component_wise(Op::Negate, ty, &[positive])
            }
            (Op::Length, &[x]) if is_constant && self.is_vector(self.type_of(x)) => {
                let square = self.dot(ty, x, x);
                self.component_wise(Op::Sqrt, ty, &[square])
            }
            (Op::Normalize, &[x]) if is_constant && self.is_vector(ty) => {
                let length = self.geometry(Op::Length, self.types().element(ty, 0), &[x]);
                let lengths = self.splat(ty, length);
                self.component_wise(Op::Divide, ty, &[x, lengths])
            }
            _ => self.number(op, ty, 0, &operands),
        }
    }

    /// `v`, if `vector` is `-v` and the sign of a zero does not matter.
    fn without_negation(&mut self, vector: Value) -> Option<Value> {
        if !self.is_inexact() {
            return None;
        }
        let negated = |value| self.matching(Op::Negate, value).map(|[source]| source);
        let Some(components) = self.out.function.operands_if(Op::Construct, vector) else { return negated(vector) };
        let components: Values = components.iter().copied().map(negated).collect::<Option<_>>()?;
        Some(self.construct(self.type_of(vector), &components))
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
