//! The constants of the module, and those of each function.

use super::{Kind, Reader, ValueId, signed};
use crate::codes::constant as code;
use crate::instruction::{BinaryOp, CastOp, Predicate};

pub(crate) enum Constant {
    /// Of any type.
    Zero,
    Undef,
    Integer(i64),
    /// Its bits.
    Float(u64),
    /// An array or a vector, as the bits of each element.
    Data(Vec<u64>),
    Aggregate(Vec<ValueId>),
    Cast(CastOp, ValueId),
    /// The pointer, then the indices.
    ElementPointer {
        in_bounds: bool,
        operands: Vec<ValueId>,
    },
    /// Its words and its operands. LLVM leaves some operations on `undef` unfolded.
    Operation(Vec<&'static str>, Vec<ValueId>),
    /// An expression of a kind that DXIL cannot have.
    Other,
}

impl Reader {
    fn values_at(&self, numbers: &[u64]) -> Vec<ValueId> {
        numbers.iter().map(|&number| self.value_at(number)).collect()
    }

    pub(super) fn constant(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        let constant = match (code, fields) {
            (code::SET_TYPE, &[ty]) => {
                self.constant_type = self.ty(ty)?;
                return Some(());
            }
            (code::ZERO, _) => Constant::Zero,
            (code::UNDEF, _) => Constant::Undef,
            (code::INTEGER, &[field]) => Constant::Integer(signed(field)),
            (code::FLOAT, &[bits]) => Constant::Float(bits),
            (code::DATA | code::STRING, _) => Constant::Data(fields.to_vec()),
            (code::ZERO_ENDED_STRING, _) => Constant::Data([fields, &[0]].concat()),
            (code::AGGREGATE, _) => Constant::Aggregate(self.values_at(fields)),
            (code::CAST, &[op, _ty, value]) => Constant::Cast(CastOp::with_code(op).next()?, self.value_at(value)),
            (code::ELEMENT_POINTER | code::IN_BOUNDS_ELEMENT_POINTER, _) => {
                // Each operand follows its type, and the pointee's type may come before them all.
                let operands = fields.as_rchunks().1.iter().map(|&[_ty, value]| self.value_at(value)).collect();
                Constant::ElementPointer { in_bounds: code == code::IN_BOUNDS_ELEMENT_POINTER, operands }
            }
            (code::BINARY, &[op, left, right, ..]) => {
                let op = BinaryOp::for_type(op, self.module.types.scalar(self.constant_type))?;
                Constant::Operation(vec![op.word()], self.values_at(&[left, right]))
            }
            (code::COMPARE, &[_ty, left, right, predicate]) => {
                let predicate = Predicate::with_code(predicate).next()?;
                Constant::Operation(
                    vec![predicate.instruction_word(), predicate.word()],
                    self.values_at(&[left, right]),
                )
            }
            (code::SELECT, _) => Constant::Operation(vec!["select"], self.values_at(fields)),
            _ => Constant::Other,
        };
        self.push_value(self.constant_type, Kind::Constant(constant));
        Some(())
    }
}
