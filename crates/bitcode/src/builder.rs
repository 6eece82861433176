//! Appends instructions to the block that the module is positioned at.

use smallvec::SmallVec;

use crate::constant::Constant;
use crate::instruction::{AtomicOp, BinaryOp, CastOp, Flags, Opcode, Predicate};
use crate::module::{Block, Kind, Module, Value};
use crate::types::TypeId;

type Operands = SmallVec<[Value; 24]>;

fn prefixed(first: Value, rest: &[Value]) -> Operands {
    let mut operands = Operands::new();
    operands.push(first);
    operands.extend_from_slice(rest);
    operands
}

impl Module {
    /// Sends new instructions to the end of `block`. The first call for a block puts it last in its function.
    pub fn position_at(&mut self, block: Block) {
        if let Kind::Block { function, last } = &mut self.values[block.0].kind
            && last.is_none()
        {
            *last = block.0.into();
            self.functions[*function as usize].blocks.push(block);
        }
        self.cursor = Some(block);
    }

    pub fn current_block(&self) -> Block {
        self.cursor.expect("the module is positioned at a block")
    }

    /// Whether the current block ends in a branch, a switch, `ret` or `unreachable`.
    pub fn is_terminated(&self) -> bool {
        self.opcode(self.last_in(self.current_block())).is_some_and(Opcode::is_terminator)
    }

    fn last_in(&self, block: Block) -> Value {
        match self.values[block.0].kind {
            Kind::Block { last, .. } => last.expect("the block has a place in the layout"),
            _ => unreachable!("a block's value is a block"),
        }
    }

    /// Makes `next` follow `previous`, which is an instruction of `block` or the block itself.
    pub(crate) fn link(&mut self, block: Block, previous: Value, next: Option<Value>) {
        self.values[previous].next = next.into();
        if let (None, Kind::Block { last, .. }) = (next, &mut self.values[block.0].kind) {
            *last = previous.into();
        }
    }

    pub(crate) fn insert_after(
        &mut self,
        block: Block,
        previous: Value,
        ty: TypeId,
        opcode: Opcode,
        operands: &[Value],
    ) -> Value {
        let value = self.push_value(ty, Kind::Instruction(opcode), operands);
        self.link(block, value, self.values[previous].next.expand());
        self.link(block, previous, Some(value));
        value
    }

    fn append(&mut self, ty: TypeId, opcode: Opcode, operands: &[Value]) -> Value {
        let block = self.current_block();
        self.insert_after(block, self.last_in(block), ty, opcode, operands)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value, flags: Flags) -> Value {
        debug_assert_eq!(self.type_of(left), self.type_of(right), "operands of {op:?}");
        self.append(self.type_of(left), Opcode::Binary(op, flags), &[left, right])
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value, flags: Flags) -> Value {
        debug_assert_eq!(self.type_of(left), self.type_of(right), "operands of {predicate:?}");
        let ty = self.types.shaped_like(TypeId::I1, self.type_of(left));
        self.append(ty, Opcode::Compare(predicate, flags), &[left, right])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        self.append(to, Opcode::Cast(op), &[value])
    }

    /// A cast as a constant expression, such as a `bitcast` of a global's address.
    pub fn constant_cast(&mut self, op: CastOp, constant: Value, to: TypeId) -> Value {
        self.intern_constant(to, Constant::Cast(op), &[constant])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        debug_assert_eq!(self.type_of(if_true), self.type_of(if_false), "operands of select");
        self.append(self.type_of(if_true), Opcode::Select, &[condition, if_true, if_false])
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.types.member(self.type_of(aggregate), index as usize);
        self.append(ty, Opcode::ExtractValue(index), &[aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Value {
        self.append(self.type_of(aggregate), Opcode::InsertValue(index), &[aggregate, member])
    }

    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        self.append(self.types.element(self.type_of(vector)), Opcode::ExtractElement, &[vector, index])
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.append(self.type_of(vector), Opcode::InsertElement, &[vector, element, index])
    }

    /// Picks elements from two vectors of one type; the second's are numbered after the first's.
    pub fn shuffle_vector(&mut self, first: Value, second: Value, picks: &[u32]) -> Value {
        let indices: Operands = picks.iter().map(|&pick| self.i32(pick)).collect();
        let mask_type = self.types.vector(TypeId::I32, picks.len() as u32);
        let mask = self.aggregate(mask_type, &indices);
        let ty = self.types.shaped_like(self.types.element(self.type_of(first)), mask_type);
        self.append(ty, Opcode::ShuffleVector, &[first, second, mask])
    }

    pub fn call(&mut self, callee: Value, arguments: &[Value]) -> Value {
        let function = self.function(callee);
        let signature = self.types[function.ty].parts();
        debug_assert!(
            arguments.iter().map(|&argument| self.type_of(argument)).eq(signature[1..].iter().copied()),
            "arguments of {} do not match its type",
            function.name
        );
        self.append(signature[0], Opcode::Call, &prefixed(callee, arguments))
    }

    /// A phi without incoming values. Phis come before a block's other instructions.
    pub fn phi(&mut self, ty: TypeId) -> Value {
        self.append(ty, Opcode::Phi, &[])
    }

    /// A phi needs one incoming value for every edge into its block, so two for two switch cases with one target.
    pub fn add_incoming(&mut self, phi: Value, value: Value, from: Block) {
        debug_assert_eq!(self.type_of(phi), self.type_of(value), "incoming value of a phi");
        self.values[phi].operands.extend([value, from.0], &mut self.operand_pool);
    }

    /// Memory for a `ty`. The instruction goes to the start of the current function, wherever the cursor is.
    pub fn alloca(&mut self, ty: TypeId, align: u32) -> Value {
        let Kind::Block { function, .. } = self.values[self.current_block().0].kind else {
            unreachable!("a block's value is a block")
        };
        let entry = self.functions[function as usize].blocks[0];
        let pointer = self.types.pointer(ty, 0);
        let one = self.i32(1);
        self.insert_after(entry, entry.0, pointer, Opcode::Alloca { align }, &[one])
    }

    pub fn load(&mut self, pointer: Value, align: u32) -> Value {
        self.append(self.types.element(self.type_of(pointer)), Opcode::Load { align }, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, align: u32) -> Value {
        debug_assert_eq!(self.types.element(self.type_of(pointer)), self.type_of(value), "stored value");
        self.append(TypeId::VOID, Opcode::Store { align }, &[pointer, value])
    }

    /// `getelementptr`: a constant expression if the pointer and every index are constant, else an instruction.
    pub fn element_pointer(&mut self, pointer: Value, indices: &[Value], in_bounds: bool) -> Value {
        let pointer_type = self.type_of(pointer);
        let pointee = indices[1..].iter().fold(self.types.element(pointer_type), |ty, &index| {
            self.types.member(ty, self.constant_bits(index).unwrap_or(0) as usize)
        });
        let ty = self.types.pointer(pointee, self.types.address_space(pointer_type));
        let operands = prefixed(pointer, indices);
        if operands.iter().all(|&operand| self.is_constant(operand)) {
            self.intern_constant(ty, Constant::GetElementPtr { in_bounds }, &operands)
        } else {
            self.append(ty, Opcode::GetElementPtr { in_bounds }, &operands)
        }
    }

    /// A sequentially consistent `atomicrmw`; yields the old value.
    pub fn atomic_rmw(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Value {
        self.append(self.type_of(value), Opcode::AtomicRmw(op), &[pointer, value])
    }

    /// A sequentially consistent `cmpxchg`; yields `{ old value, i1 success }`.
    pub fn compare_exchange(&mut self, pointer: Value, expected: Value, new: Value) -> Value {
        let ty = self.types.literal_struct(&[self.type_of(new), TypeId::I1]);
        self.append(ty, Opcode::CompareExchange, &[pointer, expected, new])
    }

    pub fn branch(&mut self, target: Block) -> Value {
        self.append(TypeId::VOID, Opcode::Branch, &[target.0])
    }

    pub fn branch_if(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.append(TypeId::VOID, Opcode::BranchIf, &[condition, if_true.0, if_false.0])
    }

    /// Each case is a constant of the selector's type, and its target.
    pub fn switch(&mut self, selector: Value, default: Block, cases: &[(Value, Block)]) -> Value {
        let mut operands = prefixed(selector, &[default.0]);
        operands.extend(cases.iter().flat_map(|&(constant, target)| [constant, target.0]));
        self.append(TypeId::VOID, Opcode::Switch, &operands)
    }

    pub fn ret(&mut self, result: Option<Value>) -> Value {
        self.append(TypeId::VOID, Opcode::Return, result.as_slice())
    }

    pub fn unreachable(&mut self) -> Value {
        self.append(TypeId::VOID, Opcode::Unreachable, &[])
    }
}
