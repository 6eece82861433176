//! An IR instruction with the scalars of its operands, and the plain ways to write one as an operation.

use super::arguments::Arguments;
use super::code::{Code, Scalars};
use super::values::{Values, flatten};
use crate::ops::DxOp;
use crate::pointer::resource_of;
use crate::values::scalar_count;
use hlslc_bitcode::{Type, Value};
use hlslc_ir::{self as ir, Constant, Function, InstId, Op, Resource, Scalar, TypeId};
use smallvec::smallvec;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub id: InstId,
    pub op: Op,
    pub ty: TypeId,
    pub immediate: u32,
    pub operands: &'a [ir::Value],
    pub module: &'a ir::Module,
    pub function: &'a Function,
    values: &'a Values,
}

impl<'a> Instruction<'a> {
    pub fn new(module: &'a ir::Module, function: &'a Function, values: &'a Values, id: InstId) -> Self {
        let inst = &function.insts[id];
        let operands = function.list(inst.operands);
        Self { id, op: inst.op, ty: inst.ty, immediate: inst.immediate, operands, module, function, values }
    }

    /// The scalars of each operand, in the order of the op table. One that is absent or a pointer has none.
    pub fn operands<const N: usize>(&self) -> [&'a [Value]; N] {
        assert_eq!(self.operands.len(), N, "the operands of {:?}", self.op);
        std::array::from_fn(|operand| self.scalars(operand))
    }

    pub fn scalars(&self, operand: usize) -> &'a [Value] {
        self.values.get(self.operands[operand])
    }

    /// The scalars of any value that has been written.
    pub fn scalars_of(&self, value: ir::Value) -> &'a [Value] {
        self.values.get(value)
    }

    /// An operand that is one scalar or one handle.
    pub fn value(&self, operand: usize) -> Value {
        self.scalars(operand)[0]
    }

    /// The scalars of all the operands.
    pub fn all_scalars(&self) -> Scalars {
        let mut scalars = Scalars::new();
        for &operand in self.operands {
            scalars.extend_from_slice(self.values.get(operand));
        }
        scalars
    }

    pub fn operand_scalar(&self, operand: usize) -> Scalar {
        let ty = self.module.type_of(self.function, self.operands[operand]);
        self.module.types.scalar_of(ty).expect("the operand is made of numbers")
    }

    pub fn resource(&self, operand: usize) -> Resource {
        resource_of(self.module, self.function, self.operands[operand])
    }

    pub fn result_scalar(&self) -> Scalar {
        self.module.types.scalar_of(self.ty).expect("the result is made of numbers")
    }

    pub fn result_count(&self) -> u32 {
        scalar_count(&self.module.types, self.ty)
    }

    /// The instruction's scalars, if `call` does all that it does: none, the call's result, or the parts of that.
    pub fn results(&self, code: &mut Code, call: Value) -> Scalars {
        match self.result_count() {
            0 => Scalars::new(),
            1 => smallvec![call],
            count if matches!(code.llvm.types[code.llvm.type_of(call)], Type::Vector { .. }) => {
                code.components(call, count)
            }
            count => code.members(call, count),
        }
    }

    /// Writes it as an operation without a choice of overloads, which takes the operands' scalars in order.
    pub fn call(&self, code: &mut Code, op: DxOp) -> Scalars {
        let call = code.op(op, &Arguments::of(&self.all_scalars()));
        self.results(code, call)
    }

    /// Reports an op that DXIL lacks, and gives zeros in its place.
    pub fn unavailable(&self, code: &mut Code) -> Scalars {
        code.error(format!("'{}' is not available in DXIL", self.op.name()));
        let mut zeros = Scalars::new();
        flatten(self.module, &mut code.llvm, self.ty, &Constant::Zero, &mut zeros);
        zeros
    }

    /// For an op that the optimiser or [`expand`](crate::expand) leaves none of.
    pub fn expanded(&self) -> ! {
        unreachable!("{:?} is spelt out before DXIL is written", self.op)
    }
}
