//! The records of a function's body.
//!
//! An operand is written as its distance back from the number of the next result. Its type follows only if it is
//! defined later, so the type of each result must be worked out on the way.

use smallvec::{SmallVec, smallvec};

use super::{FAST_CONVENTION, Kind, MetadataId, Reader, ValueId, signed};
use crate::codes::function as code;
use crate::instruction::{AtomicOp, BinaryOp, CastOp, Predicate};
use crate::types::{Type, TypeId};

/// The orderings of atomic instructions, by their numbers.
const ORDERINGS: [&str; 7] = ["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

#[derive(Debug, Clone, Copy)]
pub enum Operand {
    /// Assembly gives its type too.
    Typed(ValueId),
    /// Assembly leaves its type out.
    Bare(ValueId),
    Type(TypeId),
    Metadata(MetadataId),
    Index(u64),
    /// As a record has it.
    Alignment(u64),
}

/// How assembly arranges the operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// With commas between them.
    Plain,
    /// The same, for a terminator.
    Jump,
    /// The value, and then the result's type.
    Cast,
    /// The callee, then the arguments. It has a list of attributes.
    Call(u64),
    /// Pairs of a value and a block.
    Phi,
    /// The selector and the default block, then pairs of a constant and a block.
    Switch,
}

pub(crate) struct Instruction {
    pub form: Form,
    pub ty: TypeId,
    /// `None` if the type is void.
    pub result: Option<ValueId>,
    /// Those before the operands, such as `fcmp fast olt`, and those after them.
    pub words: SmallVec<[&'static str; 3]>,
    pub last_words: Vec<&'static str>,
    /// In the order of assembly.
    pub operands: SmallVec<[Operand; 4]>,
    pub location: Option<MetadataId>,
    /// Each with the number of its kind.
    pub attachments: Vec<(u64, MetadataId)>,
}

impl Instruction {
    fn new(form: Form, word: &'static str, ty: TypeId, operands: &[Operand]) -> Self {
        Self {
            form,
            ty,
            result: None,
            words: smallvec![word],
            last_words: Vec::new(),
            operands: SmallVec::from_slice(operands),
            location: None,
            attachments: Vec::new(),
        }
    }

    fn plain(word: &'static str, ty: TypeId, operands: &[Operand]) -> Self {
        Self::new(Form::Plain, word, ty, operands)
    }

    /// Adds the word for each of the lowest bits of `flags` that is set.
    fn flagged(mut self, flags: u64, words: &[&'static str]) -> Self {
        self.words.extend(words.iter().zip(0..).filter(|(_, bit)| flags >> bit & 1 == 1).map(|(&word, _)| word));
        self
    }

    /// The lowest bit implies the others.
    fn with_fast_math(self, flags: u64) -> Self {
        self.flagged(if flags & 1 == 1 { 1 } else { flags }, &["fast", "nnan", "ninf", "nsz", "arcp"])
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.form, Form::Jump | Form::Switch)
    }
}

impl Reader {
    pub(super) fn function_record(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        match code {
            code::BLOCK_COUNT => self.start_body(*fields.first()?)?,
            code::LOCATION | code::SAME_LOCATION => {
                if code == code::LOCATION {
                    self.last_location = self.location(fields);
                }
                self.body.instructions.last_mut()?.location = self.last_location;
            }
            _ => {
                let next = self.values.number(self.module.values.len()) as u64;
                let mut instruction = Decoder { reader: self, fields: fields.iter(), next }.instruction(code)?;
                if instruction.ty != TypeId::VOID {
                    instruction.result = Some(self.push_value(instruction.ty, Kind::Local));
                }
                self.body.instructions.push(instruction);
            }
        }
        Some(())
    }

    /// Makes the blocks, which have numbers of their own, and then the parameters.
    fn start_body(&mut self, block_count: u64) -> Option<()> {
        let ty = self.module.functions[self.current_function()?].ty;
        let parameters = self.module.types[ty].parts()[1..].to_vec();
        // Neither takes any room in the file, so a damaged one could ask for any number of them.
        let start = self.module.values.len();
        if block_count.saturating_add((start + parameters.len()) as u64) > 8 * self.module.length as u64 {
            return None;
        }
        for _ in 0..block_count {
            self.push_value(TypeId::LABEL, Kind::Local);
        }
        self.body.blocks = start..self.module.values.len();
        self.values.first_local = self.body.blocks.end;
        for ty in parameters {
            self.push_value(ty, Kind::Local);
        }
        self.body.parameters = self.body.blocks.end..self.module.values.len();
        Some(())
    }
}

/// Takes the fields of one instruction's record in turn.
struct Decoder<'a> {
    reader: &'a mut Reader,
    fields: std::slice::Iter<'a, u64>,
    /// The number that the instruction's result gets.
    next: u64,
}

impl Decoder<'_> {
    fn number(&mut self) -> Option<u64> {
        self.fields.next().copied()
    }

    fn has_more(&self) -> bool {
        self.fields.len() > 0
    }

    fn ty(&mut self) -> Option<TypeId> {
        let number = self.number()?;
        self.reader.ty(number)
    }

    /// An operand that is written without its type.
    fn value(&mut self) -> Option<ValueId> {
        let distance = self.number()?;
        Some(self.reader.value_at(self.next.wrapping_sub(distance)))
    }

    fn typed(&mut self) -> Option<(Operand, TypeId)> {
        let value = self.value()?;
        let ty = match self.reader.module.value(value) {
            Some(known) => known.ty,
            None => self.ty()?,
        };
        Some((Operand::Typed(value), ty))
    }

    fn block(&mut self) -> Option<ValueId> {
        let number = self.number()?;
        self.reader.block_at(number)
    }

    fn label(&mut self) -> Option<Operand> {
        self.block().map(Operand::Typed)
    }

    /// What a pointer points to, or an array or a vector holds.
    fn element(&self, ty: TypeId) -> Option<TypeId> {
        self.reader.module.types[ty].parts().first().copied()
    }

    /// `index` is `None` if it is not constant.
    fn member(&self, ty: TypeId, index: Option<u64>) -> Option<TypeId> {
        match &self.reader.module.types[ty] {
            Type::Struct { fields, .. } => fields.get(index? as usize).copied(),
            _ => self.element(ty),
        }
    }

    fn instruction(&mut self, code: u32) -> Option<Instruction> {
        match code {
            code::BINARY => self.binary(),
            code::COMPARE => self.compare(),
            code::CAST => {
                let (value, _) = self.typed()?;
                let ty = self.ty()?;
                Some(Instruction::new(Form::Cast, CastOp::with_code(self.number()?).next()?.word(), ty, &[value]))
            }
            code::SELECT => {
                let (first, ty) = self.typed()?;
                let second = Operand::Typed(self.value()?);
                Some(Instruction::plain("select", ty, &[self.typed()?.0, first, second]))
            }
            code::EXTRACT_VALUE | code::INSERT_VALUE => self.aggregate_access(code),
            code::EXTRACT_ELEMENT | code::INSERT_ELEMENT | code::SHUFFLE_VECTOR => self.vector_access(code),
            code::CALL => self.call(),
            code::PHI => self.phi(),
            code::ALLOCA | code::LOAD | code::STORE => self.memory_access(code),
            code::ELEMENT_POINTER => self.element_pointer(),
            code::ATOMIC_RMW | code::COMPARE_EXCHANGE => self.atomic(code),
            code::SWITCH => self.switch(),
            _ => self.jump(code),
        }
    }

    fn binary(&mut self) -> Option<Instruction> {
        let (left, ty) = self.typed()?;
        let right = Operand::Bare(self.value()?);
        let scalar = self.reader.module.types.scalar(ty);
        let op = BinaryOp::for_type(self.number()?, scalar)?;
        let instruction = Instruction::plain(op.word(), ty, &[left, right]);
        let flags = self.number().unwrap_or(0);
        Some(match op {
            _ if scalar.is_float() => instruction.with_fast_math(flags),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => {
                instruction.flagged(flags, &["nuw", "nsw"])
            }
            _ => instruction.flagged(flags, &["exact"]),
        })
    }

    fn compare(&mut self) -> Option<Instruction> {
        let (left, ty) = self.typed()?;
        let right = Operand::Bare(self.value()?);
        let predicate = Predicate::with_code(self.number()?).next()?;
        let ty = self.reader.module.types.shaped_like(TypeId::I1, ty);
        let word = predicate.instruction_word();
        let mut instruction = Instruction::plain(word, ty, &[left, right]).with_fast_math(self.number().unwrap_or(0));
        instruction.words.push(predicate.word());
        Some(instruction)
    }

    fn aggregate_access(&mut self, code: u32) -> Option<Instruction> {
        let (aggregate, ty) = self.typed()?;
        let mut instruction = if code == code::INSERT_VALUE {
            Instruction::plain("insertvalue", ty, &[aggregate, self.typed()?.0])
        } else {
            let member = self.fields.clone().try_fold(ty, |ty, &index| self.member(ty, Some(index)))?;
            Instruction::plain("extractvalue", member, &[aggregate])
        };
        instruction.operands.extend(self.fields.by_ref().map(|&index| Operand::Index(index)));
        Some(instruction)
    }

    fn vector_access(&mut self, code: u32) -> Option<Instruction> {
        let (vector, ty) = self.typed()?;
        let element = self.element(ty)?;
        if code == code::EXTRACT_ELEMENT {
            return Some(Instruction::plain("extractelement", element, &[vector, self.typed()?.0]));
        }
        let second = Operand::Typed(self.value()?);
        let (third, third_type) = self.typed()?;
        let operands = [vector, second, third];
        Some(if code == code::INSERT_ELEMENT {
            Instruction::plain("insertelement", ty, &operands)
        } else {
            Instruction::plain("shufflevector", self.reader.module.types.shaped_like(element, third_type), &operands)
        })
    }

    fn call(&mut self) -> Option<Instruction> {
        let attributes = self.number()?;
        let flags = self.number()?;
        if flags & u64::from(code::CALL_EXPLICIT_TYPE) != 0 {
            self.ty()?;
        }
        let (callee, pointer) = self.typed()?;
        let signature = self.element(pointer)?;
        let mut call = Instruction::new(Form::Call(attributes), "call", self.element(signature)?, &[callee]);
        if flags & 1 == 1 {
            call.words.insert(0, "tail");
        }
        if flags >> 1 & 0x3ff == FAST_CONVENTION {
            call.words.push("fastcc");
        }
        for position in 1..self.reader.module.types[signature].parts().len() {
            call.operands.push(if self.reader.module.types[signature].parts()[position] == TypeId::METADATA {
                let distance = self.number()?;
                Operand::Metadata(self.reader.metadata_at(self.next.wrapping_sub(distance)))
            } else {
                Operand::Typed(self.value()?)
            });
        }
        Some(call)
    }

    fn phi(&mut self) -> Option<Instruction> {
        let mut phi = Instruction::new(Form::Phi, "phi", self.ty()?, &[]);
        while self.has_more() {
            let distance = signed(self.number()?);
            let value = self.reader.value_at(self.next.wrapping_sub(distance as u64));
            phi.operands.extend([value, self.block()?].map(Operand::Bare));
        }
        Some(phi)
    }

    fn memory_access(&mut self, code: u32) -> Option<Instruction> {
        let mut access = match code {
            code::ALLOCA => {
                let ty = self.ty()?;
                self.ty()?;
                let count = self.number()?;
                let count = self.reader.value_at(count);
                let pointer = self.reader.module.types.pointer(ty, 0);
                let mut alloca = Instruction::plain("alloca", pointer, &[Operand::Type(ty)]);
                if self.reader.module.integer(count) != Some(1) {
                    alloca.operands.push(Operand::Typed(count));
                }
                alloca
            }
            code::LOAD => {
                let (pointer, _) = self.typed()?;
                let ty = self.ty()?;
                Instruction::plain("load", ty, &[Operand::Type(ty), pointer])
            }
            _ => {
                let (pointer, _) = self.typed()?;
                Instruction::plain("store", TypeId::VOID, &[self.typed()?.0, pointer])
            }
        };
        // The field of an `alloca` has flags above these bits.
        let alignment = self.number()? & 0x1f;
        if alignment != 0 {
            access.operands.push(Operand::Alignment(alignment));
        }
        Some(access.flagged(self.number().unwrap_or(0), &["volatile"]))
    }

    fn element_pointer(&mut self) -> Option<Instruction> {
        let in_bounds = self.number()?;
        let pointee = self.ty()?;
        let (pointer, mut ty) = self.typed()?;
        let Type::Pointer { address_space, .. } = self.reader.module.types[ty] else { return None };
        let mut instruction = Instruction::plain("getelementptr", ty, &[Operand::Type(pointee), pointer]);
        while self.has_more() {
            let (index, _) = self.typed()?;
            ty = self.member(ty, index.value().and_then(|index| self.reader.module.integer(index)))?;
            instruction.operands.push(index);
        }
        instruction.ty = self.reader.module.types.pointer(ty, address_space);
        Some(instruction.flagged(in_bounds, &["inbounds"]))
    }

    fn atomic(&mut self, code: u32) -> Option<Instruction> {
        let (pointer, pointer_type) = self.typed()?;
        let ty = self.element(pointer_type)?;
        let mut atomic;
        if code == code::ATOMIC_RMW {
            atomic = Instruction::plain("atomicrmw", ty, &[pointer, Operand::Typed(self.value()?)]);
            let op = AtomicOp::with_code(self.number()?).next()?;
            atomic = atomic.flagged(self.number()?, &["volatile"]);
            atomic.words.push(op.word());
        } else {
            let pair = self.reader.module.types.literal_struct(&[ty, TypeId::I1]);
            atomic = Instruction::plain("cmpxchg", pair, &[pointer, self.typed()?.0, Operand::Typed(self.value()?)]);
            atomic = atomic.flagged(self.number()?, &["volatile"]);
        }
        // The ordering and the scope, and for `cmpxchg` then the ordering of a failure.
        for &ordering in self.fields.by_ref().step_by(2) {
            atomic.last_words.push(ORDERINGS.get(ordering as usize)?);
        }
        Some(atomic)
    }

    fn switch(&mut self) -> Option<Instruction> {
        self.ty()?;
        let selector = Operand::Typed(self.value()?);
        let mut switch = Instruction::new(Form::Switch, "switch", TypeId::VOID, &[selector, self.label()?]);
        while let Some(constant) = self.number() {
            switch.operands.extend([Operand::Typed(self.reader.value_at(constant)), self.label()?]);
        }
        Some(switch)
    }

    fn jump(&mut self, code: u32) -> Option<Instruction> {
        let jump = |word, operands: &[Operand]| Some(Instruction::new(Form::Jump, word, TypeId::VOID, operands));
        match (code, self.fields.len()) {
            (code::UNREACHABLE, _) => jump("unreachable", &[]),
            (code::RETURN, 0) => jump("ret", &[Operand::Type(TypeId::VOID)]),
            (code::RETURN, _) => jump("ret", &[self.typed()?.0]),
            (code::BRANCH, 1) => jump("br", &[self.label()?]),
            (code::BRANCH, _) => {
                let if_true = self.label()?;
                let if_false = self.label()?;
                jump("br", &[Operand::Typed(self.value()?), if_true, if_false])
            }
            _ => None,
        }
    }
}

impl Operand {
    pub fn value(self) -> Option<ValueId> {
        match self {
            Self::Typed(value) | Self::Bare(value) => Some(value),
            Self::Type(_) | Self::Metadata(_) | Self::Index(_) | Self::Alignment(_) => None,
        }
    }
}
