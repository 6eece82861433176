//! Derivatives, and the operations of subgroups and quads.

use spirv::{GroupOperation, Op};

use super::Translator;
use super::types::Id;
use crate::machine::arithmetic::Operation::{self, *};
use crate::machine::builder::Builder;
use crate::machine::program::Register;
use crate::machine::value::{BOOL, INT, Scalar};

fn reduction(op: Op) -> Option<Operation> {
    Some(match op {
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => Add,
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => Multiply,
        Op::GroupNonUniformUMin | Op::GroupNonUniformFMin => Min,
        Op::GroupNonUniformUMax | Op::GroupNonUniformFMax => Max,
        Op::GroupNonUniformSMin => SignedMin,
        Op::GroupNonUniformSMax => SignedMax,
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => And,
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => Or,
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => Xor,
        _ => return None,
    })
}

/// The mask of the lanes that contribute to this one's result.
fn contributors(builder: &mut Builder, operation: u32) -> Option<Register> {
    match GroupOperation::from_u32(operation)? {
        GroupOperation::Reduce => Some(builder.all_lanes()),
        GroupOperation::ExclusiveScan => Some(builder.earlier_lanes()),
        _ => None,
    }
}

fn derivative(builder: &mut Builder, op: Op, ty: Scalar, x: Register) -> Option<Register> {
    Some(match op {
        Op::DPdx | Op::DPdxCoarse | Op::DPdxFine => builder.derivative(ty, x, 1, op == Op::DPdxFine),
        Op::DPdy | Op::DPdyCoarse | Op::DPdyFine => builder.derivative(ty, x, 2, op == Op::DPdyFine),
        Op::Fwidth => {
            let [across, down] = [1, 2].map(|step| builder.derivative(ty, x, step, false));
            builder.binary(Math2(|across, down| across.abs() + down.abs()), ty, across, down)
        }
        _ => return None,
    })
}

/// One component of an operation that gives a component for each that it takes.
fn exchange(builder: &mut Builder, op: Op, ty: Scalar, operands: &[Register]) -> Option<Register> {
    Some(match (op, operands) {
        (Op::GroupNonUniformAny, &[x]) => builder.reduce_all(Or, BOOL, x),
        (Op::GroupNonUniformAll, &[x]) => builder.reduce_all(And, BOOL, x),
        (Op::GroupNonUniformAllEqual, &[x]) => builder.is_uniform(ty, x),
        (Op::GroupNonUniformBroadcastFirst, &[x]) => builder.read_first_lane(x),
        (Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle, &[x, lane]) => builder.read_lane(x, lane),
        (Op::GroupNonUniformQuadBroadcast, &[x, lane]) => builder.read_in_quad(x, 3, lane),
        (Op::GroupNonUniformQuadSwap, &[x, direction]) => {
            let flipped = builder.with_number(Add, direction, 1);
            builder.read_in_quad(x, 0, flipped)
        }
        _ => return None,
    })
}

impl Translator {
    pub(super) fn across_lanes(&mut self, op: Op, _result: Id, operands: &[u32]) -> Option<Vec<Register>> {
        match (op, operands) {
            (Op::IsHelperInvocationEXT, []) => Some(self.builder.copy(&[Register::IS_HELPER])),
            (Op::GroupNonUniformElect, _) => Some(vec![self.builder.is_first_lane()]),
            (Op::GroupNonUniformBallot, &[_scope, x]) => Some(self.builder.ballot(self.scalar(x))),
            (Op::GroupNonUniformBallotBitCount, &[_scope, operation, ballot]) => {
                let lanes = contributors(&mut self.builder, operation)?;
                let counted = self.builder.binary(And, INT, self.scalar(ballot), lanes);
                Some(vec![self.builder.unary(CountBits, INT, counted)])
            }
            (_, &[_scope, operation, x]) if let Some(reduction) = reduction(op) => {
                let lanes = contributors(&mut self.builder, operation)?;
                self.component_wise(&[x], |builder, ty, x| Some(builder.reduce(reduction, ty, x[0], lanes)))
            }
            (_, [_]) => self.component_wise(operands, |builder, ty, x| derivative(builder, op, ty, x[0])),
            (_, [_scope, rest @ ..]) => {
                let mut results = self.component_wise(rest, |builder, ty, rest| exchange(builder, op, ty, rest))?;
                if op == Op::GroupNonUniformAllEqual {
                    results = vec![results.into_iter().reduce(|a, b| self.builder.binary(And, BOOL, a, b))?];
                }
                Some(results)
            }
            _ => None,
        }
    }
}
