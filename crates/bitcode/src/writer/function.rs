//! Writes one function's body.

use super::Ids;
use crate::bitstream::{Abbreviation, Bitstream, signed};
use crate::codes::{self, alignment, block, function as code};
use crate::debug_info::Location;
use crate::instruction::{Flags, Opcode};
use crate::metadata::Item;
use crate::module::{Function, Kind, Module, Value};
use crate::types::TypeId;

const NOT_VOLATILE: u32 = 0;
const SEQUENTIALLY_CONSISTENT: u32 = 6;
const ALL_THREADS: u32 = 1;
/// A call has no attributes of its own, and states its callee's type.
const CALL_PREFIX: [u32; 2] = [0, code::CALL_EXPLICIT_TYPE];

/// For the instructions that most code is made of.
const ABBREVIATIONS: [Abbreviation; 4] = [
    Abbreviation { code: code::BINARY, prefix: &[], count: Some(4) },
    Abbreviation { code: code::CALL, prefix: &CALL_PREFIX, count: None },
    Abbreviation { code: code::EXTRACT_VALUE, prefix: &[], count: Some(2) },
    Abbreviation { code: code::BINARY, prefix: &[], count: Some(3) },
];

pub(super) struct FunctionWriter<'a> {
    module: &'a Module,
    ids: &'a mut Ids,
    out: &'a mut Bitstream,
    record: Vec<u32>,
    /// The number that the next instruction with a result gets; operands count back from it.
    next_id: u32,
}

impl<'a> FunctionWriter<'a> {
    pub fn new(module: &'a Module, ids: &'a mut Ids, out: &'a mut Bitstream) -> Self {
        Self { module, ids, out, record: Vec::with_capacity(32), next_id: 0 }
    }

    pub fn write(mut self, function: &Function, first_local: u32, first_metadata: u32) {
        let module = self.module;
        self.number_locals(function, first_local);
        let open = self.out.enter(block::FUNCTION);
        self.out.define_abbreviations(&ABBREVIATIONS);
        self.out.record(code::BLOCK_COUNT, &[function.blocks.len() as u32]);
        if !module.locations.is_empty() {
            self.local_metadata(function, first_metadata);
        }
        let mut attachments = Vec::new();
        let mut last_location = None;
        for ((value, opcode), position) in module.instructions(function.value).zip(0..) {
            let code = self.instruction(value, opcode);
            self.flush(code);
            self.next_id += u32::from(module.type_of(value) != TypeId::VOID);
            for &(kind, node) in module.attachments(value) {
                attachments.push([position, kind, self.ids.metadata.get(node) - 1]);
            }
            if let Some(location) = module.location(value) {
                self.location(location, last_location.replace(location));
            }
        }
        self.attachments(&attachments);
        self.out.exit(open);
    }

    fn number_locals(&mut self, function: &Function, first: u32) {
        let module = self.module;
        let results = module.instructions(function.value).map(|it| it.0);
        let results = results.filter(|&value| module.type_of(value) != TypeId::VOID);
        for (value, id) in module.parameters(function).chain(results).zip(first..) {
            self.ids.values.set(value, id);
        }
        for (block, id) in function.blocks.iter().zip(0..) {
            self.ids.values.set(block.0, id);
        }
        self.next_id = first + module.parameters(function).count() as u32;
    }

    /// Numbers the metadata that calls take as arguments, and writes that which is the function's own values.
    fn local_metadata(&mut self, function: &Function, first: u32) {
        let module = self.module;
        let mut locals = Vec::new();
        for &operand in module.instructions(function.value).flat_map(|(it, _)| module.operands(it)) {
            let Kind::Metadata(id) = module.values[operand].kind else { continue };
            if let (0, Item::Value(value)) = (self.ids.metadata.get(id), module.metadata.get(id)) {
                locals.push(value);
                self.ids.metadata.set(id, first + locals.len() as u32);
            }
            self.ids.values.set(operand, self.ids.metadata.get(id) - 1);
        }
        if locals.is_empty() {
            return;
        }
        let open = self.out.enter(block::METADATA);
        for value in locals {
            let record = [self.ids.types.get(module.type_of(value)), self.ids.values.get(value)];
            self.out.record(codes::metadata::VALUE, &record);
        }
        self.out.exit(open);
    }

    fn location(&mut self, location: Location, last: Option<Location>) {
        if last == Some(location) {
            return self.flush(code::SAME_LOCATION);
        }
        let Location { line, column, scope, inlined_at } = location;
        self.record.extend([line, column, self.ids.metadata.get(scope), self.ids.metadata.get(inlined_at)]);
        self.flush(code::LOCATION);
    }

    /// Each is an instruction's position, a kind and a node.
    fn attachments(&mut self, attachments: &[[u32; 3]]) {
        if attachments.is_empty() {
            return;
        }
        let open = self.out.enter(block::ATTACHMENTS);
        for on_one in attachments.chunk_by(|a, b| a[0] == b[0]) {
            self.record.push(on_one[0][0]);
            self.record.extend(on_one.iter().flat_map(|attachment| &attachment[1..]));
            self.out.record(codes::metadata::ATTACHMENT, &self.record);
            self.record.clear();
        }
        self.out.exit(open);
    }

    fn flush(&mut self, code: u32) {
        self.out.short_record(&ABBREVIATIONS, code, &self.record);
        self.record.clear();
    }

    fn number(&mut self, number: u32) -> &mut Self {
        self.record.push(number);
        self
    }

    fn ty(&mut self, ty: TypeId) -> &mut Self {
        self.number(self.ids.types.get(ty))
    }

    fn pointee(&mut self, pointer: Value) -> &mut Self {
        self.ty(self.module.types.element(self.module.type_of(pointer)))
    }

    fn absolute(&mut self, value: Value) -> &mut Self {
        self.number(self.ids.values.get(value))
    }

    /// An operand whose type the reader can work out.
    fn value(&mut self, value: Value) -> &mut Self {
        self.number(self.next_id.wrapping_sub(self.ids.values.get(value)))
    }

    /// An operand whose type must follow it if the reader has not met it yet.
    fn typed(&mut self, value: Value) -> &mut Self {
        self.value(value);
        if self.ids.values.get(value) >= self.next_id { self.ty(self.module.type_of(value)) } else { self }
    }

    fn flags(&mut self, flags: Flags) -> &mut Self {
        if flags.is_empty() { self } else { self.number(flags.code()) }
    }

    fn ordering(&mut self) -> &mut Self {
        self.number(NOT_VOLATILE).number(SEQUENTIALLY_CONSISTENT).number(ALL_THREADS)
    }

    fn each(&mut self, values: &[Value], push: impl Fn(&mut Self, Value) -> &mut Self) -> &mut Self {
        values.iter().fold(self, |writer, &value| push(writer, value))
    }

    /// Ends a chain of operands with the record's code.
    fn of(&mut self, code: u32) -> u32 {
        code
    }

    /// Fills in the operands of an instruction's record, and returns its code.
    fn instruction(&mut self, instruction: Value, opcode: Opcode) -> u32 {
        let module = self.module;
        let ty = module.type_of(instruction);
        let args = module.operands(instruction);
        match opcode {
            Opcode::Binary(op, flags) => {
                self.typed(args[0]).value(args[1]).number(op.code()).flags(flags).of(code::BINARY)
            }
            Opcode::Compare(predicate, flags) => {
                self.typed(args[0]).value(args[1]).number(predicate.code()).flags(flags).of(code::COMPARE)
            }
            Opcode::Cast(op) => self.typed(args[0]).ty(ty).number(op.code()).of(code::CAST),
            Opcode::Select => self.typed(args[1]).value(args[2]).typed(args[0]).of(code::SELECT),
            Opcode::ExtractValue(index) => self.typed(args[0]).number(index).of(code::EXTRACT_VALUE),
            Opcode::InsertValue(index) => self.each(args, Self::typed).number(index).of(code::INSERT_VALUE),
            Opcode::ExtractElement => self.each(args, Self::typed).of(code::EXTRACT_ELEMENT),
            Opcode::InsertElement => self.typed(args[0]).value(args[1]).typed(args[2]).of(code::INSERT_ELEMENT),
            Opcode::ShuffleVector => self.typed(args[0]).value(args[1]).typed(args[2]).of(code::SHUFFLE_VECTOR),
            Opcode::Call => {
                self.record.extend(CALL_PREFIX);
                self.ty(module.function(args[0]).ty).each(args, Self::value).of(code::CALL)
            }
            Opcode::Phi => {
                self.ty(ty);
                for &[value, from] in args.as_chunks().0 {
                    let distance = i64::from(self.next_id) - i64::from(self.ids.values.get(value));
                    self.number(signed(distance) as u32).absolute(from);
                }
                code::PHI
            }
            Opcode::Alloca { align } => {
                self.pointee(instruction).ty(TypeId::I32).absolute(args[0]);
                self.number(alignment(align) | code::ALLOCA_EXPLICIT_TYPE).of(code::ALLOCA)
            }
            Opcode::Load { align } => {
                self.typed(args[0]).ty(ty).number(alignment(align)).number(NOT_VOLATILE).of(code::LOAD)
            }
            Opcode::Store { align } => {
                self.each(args, Self::typed).number(alignment(align)).number(NOT_VOLATILE).of(code::STORE)
            }
            Opcode::GetElementPtr { in_bounds } => {
                self.number(in_bounds.into()).pointee(args[0]).each(args, Self::typed).of(code::ELEMENT_POINTER)
            }
            Opcode::AtomicRmw(op) => {
                self.typed(args[0]).value(args[1]).number(op.code()).ordering().of(code::ATOMIC_RMW)
            }
            Opcode::CompareExchange => {
                const STRONG: u32 = 0;
                self.typed(args[0]).typed(args[1]).value(args[2]).ordering();
                self.number(SEQUENTIALLY_CONSISTENT).number(STRONG).of(code::COMPARE_EXCHANGE)
            }
            Opcode::Branch => self.absolute(args[0]).of(code::BRANCH),
            Opcode::BranchIf => self.absolute(args[1]).absolute(args[2]).value(args[0]).of(code::BRANCH),
            Opcode::Switch => {
                self.ty(module.type_of(args[0])).value(args[0]).each(&args[1..], Self::absolute).of(code::SWITCH)
            }
            Opcode::Return => self.each(args, Self::typed).of(code::RETURN),
            Opcode::Unreachable => code::UNREACHABLE,
        }
    }
}
