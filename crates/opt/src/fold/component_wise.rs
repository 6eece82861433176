//! What holds for every component-wise op: constants fold, vectors split, and splats stay scalar.

use super::Folder;
use hlslc_ir::{Constant, Flags, Op, Scalar, TypeId, Value, Values, evaluate};

impl Folder<'_> {
    pub(super) fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.types().scalar_of(ty).expect("arithmetic is on scalars, vectors and matrices")
    }

    pub(super) fn is_inexact(&self) -> bool {
        self.rules.inexact && !self.flags.contains(Flags::PRECISE)
    }

    /// The bits that every component of a constant has. Undefined counts as zero.
    pub fn uniform_bits(&self, value: Value) -> Option<u64> {
        match self.out.module.constants.get(value)? {
            &Constant::Scalar(bits) => Some(bits),
            Constant::Undefined => Some(0),
            Constant::Composite(elements) if elements.iter().all(|&element| element == elements[0]) => {
                self.bits(elements[0])
            }
            _ => None,
        }
    }

    /// The scalar that is in every component of a vector.
    fn uniform_component(&self, vector: Value) -> Option<Value> {
        let elements = match self.out.module.constants.get(vector) {
            Some(Constant::Composite(elements)) => elements,
            _ => self.out.function.operands_if(Op::Construct, vector)?,
        };
        elements.iter().all(|&element| element == elements[0]).then_some(elements[0])
    }

    pub fn component_wise(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let is_constant = operands.iter().all(|operand| operand.as_inst().is_none());
        if self.is_vector(ty) {
            if self.rules.scalarize || is_constant {
                return self.by_component(ty, operands, |folder, ty, parts| folder.component_wise(op, ty, parts));
            }
            if self.uniform_component(operands[0]).is_some()
                && let Some(scalars) =
                    operands.iter().map(|&operand| self.uniform_component(operand)).collect::<Option<Values>>()
            {
                let scalar = self.component_wise(op, self.types().element(ty, 0), &scalars);
                return self.splat(ty, scalar);
            }
        } else if is_constant && let Some(constant) = self.evaluate(op, ty, operands) {
            return constant;
        }
        let mut copy = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(Value::ABSENT));
        let operands = &mut copy[..operands.len()];
        let mut is_non_uniform = false;
        for operand in &mut *operands {
            if self.is_undefined(*operand) {
                // Authors who leave a variable unset expect zero, and validators reject arithmetic on nothing.
                *operand = self.out.module.zero(self.type_of(*operand));
            } else if let Some([index]) = self.matching(Op::NonUniform, *operand) {
                (*operand, is_non_uniform) = (index, true);
            }
        }
        let op = put_in_order(op, operands);
        let value = self.peephole(op, ty, operands).unwrap_or_else(|| self.number(op, ty, 0, operands));
        if is_non_uniform && self.scalar_of(ty) != Scalar::Bool { self.mark(Op::NonUniform, value) } else { value }
    }

    fn evaluate(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let mut arguments = [0; 3];
        for (argument, &operand) in arguments.iter_mut().zip(operands) {
            *argument = self.uniform_bits(operand)?;
        }
        let (result, operand) = (self.scalar_of(ty), self.scalar_of(self.type_of(operands[0])));
        let bits = evaluate(op, result, operand, arguments.get(..operands.len())?)?;
        Some(self.out.module.constants.scalar(result, bits))
    }
}

/// Puts the operands of an op that allows it in one order, with a constant last.
fn put_in_order(op: Op, operands: &mut [Value]) -> Op {
    let [x, y, ..] = operands else { return op };
    let swapped = match op {
        _ if x <= y => return op,
        Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor | Op::Equal | Op::NotEqual => op,
        Op::Min | Op::Max | Op::Mad | Op::Fma => op,
        Op::Less => Op::Greater,
        Op::Greater => Op::Less,
        Op::LessEqual => Op::GreaterEqual,
        Op::GreaterEqual => Op::LessEqual,
        _ => return op,
    };
    std::mem::swap(x, y);
    swapped
}
