//! What holds for every component-wise op: constants fold, matrices and vectors split, and splats stay scalar.

use super::Folder;
use hlslc_ir::{Builder, Constant, Flags, Op, Scalar, Type, TypeId, Value, Values, evaluate};

impl Folder<'_> {
    pub(super) fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.types().scalar_of(ty).expect("arithmetic is on scalars, vectors and matrices")
    }

    /// Whether the instruction that is being emitted may be rewritten in a way that changes its last bits.
    pub(super) fn is_inexact(&self) -> bool {
        self.rules.inexact && !self.flags.contains(Flags::PRECISE)
    }

    /// The bits that every component of a constant has. What is unset or undefined counts as zero.
    pub fn uniform_bits(&self, value: Value) -> Option<u64> {
        match self.out.module.constants.get(value)? {
            &Constant::Scalar(bits) => Some(bits),
            Constant::Undefined | Constant::Unset => Some(0),
            Constant::Composite(elements) if elements.iter().all(|&element| element == elements[0]) => {
                self.uniform_bits(*elements.first()?)
            }
            _ => None,
        }
    }

    /// `value`, or zero if it has none. Validators reject arithmetic on what is undefined.
    pub(super) fn or_zero(&mut self, value: Value) -> Value {
        match self.out.module.constants.get(value) {
            Some(Constant::Undefined | Constant::Unset) => self.out.module.zero(self.type_of(value)),
            _ => value,
        }
    }

    pub fn component_wise(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let is_constant = operands.iter().all(|operand| operand.as_constant().is_some());
        // A fallback is made for one type, so an op that will need its fallback keeps its shape.
        let is_reshapable = is_constant || self.has_op(op);
        let simplified = match self.types()[ty] {
            Type::Scalar(_) if is_constant => self.evaluate(op, ty, operands),
            Type::Scalar(_) => None,
            _ if !is_reshapable => None,
            Type::Vector(..) if !self.takes_apart(ty) && !is_constant => self.on_splats(op, ty, operands),
            _ => Some(self.by_component(ty, operands, |folder, ty, parts| folder.component_wise(op, ty, parts))),
        };
        if let Some(value) = simplified {
            return value;
        }

        // A non-uniform mark moves from the operands to the result, where it hides nothing from the peepholes.
        let mut copy = [Value::ABSENT; 3];
        let mut is_non_uniform = false;
        for (plain, &operand) in copy.iter_mut().zip(operands) {
            *plain = match self.matching(Op::NonUniform, operand) {
                Some([index]) if is_reshapable => {
                    is_non_uniform = true;
                    index
                }
                _ => self.or_zero(operand),
            };
        }
        let operands = &mut copy[..operands.len()];
        let op = put_in_order(op, operands);
        let value = self.peephole(op, ty, operands).unwrap_or_else(|| self.number(op, ty, 0, operands));
        if is_non_uniform { self.mark(Op::NonUniform, value) } else { value }
    }

    /// If every operand repeats one scalar, so does the result.
    fn on_splats(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        repeated_component(&self.out, operands[0])?;
        let scalars: Values =
            operands.iter().map(|&operand| repeated_component(&self.out, operand)).collect::<Option<_>>()?;
        let scalar = self.component_wise(op, self.types().element(ty, 0), &scalars);
        Some(self.splat(ty, scalar))
    }

    fn evaluate(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let mut arguments = [0; 3];
        for (argument, &operand) in arguments.iter_mut().zip(operands) {
            *argument = self.uniform_bits(operand)?;
        }
        let result = self.scalar_of(ty);
        let bits = evaluate(op, result, self.scalar_of(self.type_of(operands[0])), &arguments[..operands.len()])?;
        Some(self.out.module.constants.scalar(result, bits))
    }
}

/// The scalar that is in every component of a vector.
pub fn repeated_component(builder: &Builder, vector: Value) -> Option<Value> {
    let elements = match builder.module.constants.get(vector) {
        Some(Constant::Composite(elements)) => elements,
        _ => builder.function.operands_if(Op::Construct, vector)?,
    };
    elements.iter().all(|&element| element == elements[0]).then_some(elements[0])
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
