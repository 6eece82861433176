//! Reads a bitcode file that any writer of LLVM 3.7 made.
//!
//! The result is a picture of the file, to look into and to print, and has none of the rules of a module that is being
//! built. The bytes are not trusted: an id may lead to nothing or in a circle, so each is looked up where it is used.
//!
//! A file numbers its globals and constants first. Each function numbers its own values after them, and so reuses the
//! numbers of the function before it. Here all values stay in one list, and [`Numbering`] turns numbers into places.

mod attributes;
pub mod bitstream;
mod constants;
mod instructions;
mod metadata;
mod types;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(crate) use attributes::{AttributeTable, Group};
pub(crate) use constants::Constant;
pub use instructions::Operand;
pub(crate) use instructions::{Form, Instruction};
pub use metadata::{DebugNode, Metadata, MetadataId};
pub(crate) use types::StructForm;

use crate::codes::{self, block};
use crate::numbering::Bodies;
use crate::types::{Type, TypeId, Types};
use bitstream::Event;

/// The only calling convention in DXIL besides C's.
const FAST_CONVENTION: u64 = 8;

/// A place in the list of values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId(pub(crate) usize);

pub(crate) struct Value {
    pub ty: TypeId,
    pub kind: Kind,
    pub name: Option<Box<str>>,
}

pub(crate) enum Kind {
    Global,
    Constant(Constant),
    /// A parameter, a block or a result.
    Local,
}

pub(crate) struct Variable {
    pub value: ValueId,
    pub linkage: u64,
    pub is_constant: bool,
    pub has_unnamed_address: bool,
    pub initializer: Option<ValueId>,
    pub alignment: u64,
}

pub(crate) struct Function {
    pub value: ValueId,
    /// The function type, which the value's type points to.
    pub ty: TypeId,
    pub linkage: u64,
    pub has_fast_convention: bool,
    pub attributes: u64,
    pub alignment: u64,
    pub body: Option<Body>,
}

#[derive(Default)]
pub(crate) struct Body {
    /// Places in the list of values.
    pub blocks: Range<usize>,
    pub parameters: Range<usize>,
    /// A terminator ends one block, and the next instruction starts the next.
    pub instructions: Vec<Instruction>,
}

impl Body {
    /// Each block with its instructions.
    pub fn blocks(&self) -> impl Iterator<Item = (ValueId, &[Instruction])> {
        self.blocks.clone().map(ValueId).zip(self.instructions.split_inclusive(Instruction::is_terminator))
    }
}

pub struct Module {
    pub data_layout: String,
    pub(crate) triple: String,
    pub types: Types,
    pub(crate) struct_forms: FxHashMap<TypeId, StructForm>,
    pub(crate) values: Vec<Value>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    pub(crate) attributes: AttributeTable,
    pub(crate) metadata: Vec<Metadata>,
    pub(crate) named_metadata: Vec<(String, Vec<MetadataId>)>,
    /// The names of the kinds of attachment.
    pub(crate) kinds: FxHashMap<u64, String>,
    /// Of the file.
    pub(crate) length: usize,
}

impl Module {
    /// `None` if the file is malformed, or has an instruction or a type that DXIL cannot have.
    pub fn read(bytes: &[u8], bodies: Bodies) -> Option<Self> {
        use block::*;
        let wanted: &[u32] = match bodies {
            Bodies::Kept => {
                &[MODULE, TYPES, CONSTANTS, METADATA, SYMBOLS, ATTRIBUTE_GROUPS, ATTRIBUTE_LISTS, FUNCTION, ATTACHMENTS]
            }
            Bodies::Omitted => &[MODULE, TYPES, CONSTANTS, METADATA],
        };
        let mut reader = Reader::new(bytes.len());
        bitstream::read(bytes, wanted, |event| match event {
            Event::Enter(kind) => reader.enter(kind),
            Event::Leave => reader.leave(),
            Event::Record { block, code, fields } => reader.record(block, code, fields),
        })?;
        Some(reader.module)
    }

    /// Those of all functions.
    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.functions.iter().flat_map(|function| &function.body).flat_map(|body| &body.instructions)
    }

    pub(crate) fn value(&self, id: ValueId) -> Option<&Value> {
        self.values.get(id.0)
    }

    pub(crate) fn constant(&self, id: ValueId) -> Option<&Constant> {
        match &self.value(id)?.kind {
            Kind::Constant(constant) => Some(constant),
            Kind::Global | Kind::Local => None,
        }
    }

    /// The value of an integer constant, sign-extended; 0 for the zero of any type.
    pub fn integer(&self, id: ValueId) -> Option<u64> {
        match *self.constant(id)? {
            Constant::Zero => Some(0),
            Constant::Integer(value) => Some(value as u64),
            _ => None,
        }
    }

    /// A member of a constant array or structure of integers.
    pub fn integer_at(&self, id: ValueId, index: usize) -> Option<u64> {
        match self.constant(id)? {
            Constant::Zero => Some(0),
            Constant::Data(numbers) => numbers.get(index).copied(),
            Constant::Aggregate(members) => self.integer(*members.get(index)?),
            _ => None,
        }
    }
}

/// Turns the numbers that records use into places in a list, to which the current function adds its own items.
#[derive(Clone, Copy, Default)]
struct Numbering {
    /// How many items the module has.
    globals: usize,
    /// The place of the function's first item.
    first_local: usize,
}

impl Numbering {
    fn place(self, number: u64) -> usize {
        let number = number as u32 as usize;
        number.checked_sub(self.globals).map_or(number, |local| self.first_local.saturating_add(local))
    }

    fn number(self, place: usize) -> usize {
        place - self.first_local + self.globals
    }
}

/// Each method gives `None` if the file is malformed.
struct Reader {
    module: Module,
    /// By their numbers in the file.
    types: Vec<TypeId>,
    values: Numbering,
    metadata: Numbering,
    open_blocks: Vec<u32>,
    /// A name that one record gives to the struct or the list in the next.
    next_name: String,
    /// The type of the constants that follow.
    constant_type: TypeId,
    /// The functions that have a body, in the order of their bodies, and how many of those have started.
    defined: Vec<usize>,
    started: usize,
    /// Of the function that is being read.
    body: Body,
    locations: FxHashMap<[u64; 4], MetadataId>,
    last_location: Option<MetadataId>,
}

impl Reader {
    fn new(length: usize) -> Self {
        let module = Module {
            data_layout: String::new(),
            triple: String::new(),
            types: Types::new(),
            struct_forms: FxHashMap::default(),
            values: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            attributes: AttributeTable::default(),
            metadata: Vec::new(),
            named_metadata: Vec::new(),
            kinds: FxHashMap::default(),
            length,
        };
        Self {
            module,
            types: Vec::new(),
            values: Numbering::default(),
            metadata: Numbering::default(),
            open_blocks: Vec::new(),
            next_name: String::new(),
            constant_type: TypeId::I32,
            defined: Vec::new(),
            started: 0,
            body: Body::default(),
            locations: FxHashMap::default(),
            last_location: None,
        }
    }

    fn enter(&mut self, kind: u32) -> Option<()> {
        self.open_blocks.push(kind);
        self.constant_type = TypeId::I32;
        if kind == block::FUNCTION {
            if self.started == 0 {
                self.values.globals = self.module.values.len();
                self.metadata.globals = self.module.metadata.len();
            }
            self.started += 1;
            self.values.first_local = self.module.values.len();
            self.metadata.first_local = self.module.metadata.len();
        }
        Some(())
    }

    fn leave(&mut self) -> Option<()> {
        if self.open_blocks.pop()? == block::FUNCTION {
            let index = self.current_function()?;
            self.module.functions[index].body = Some(std::mem::take(&mut self.body));
        }
        Some(())
    }

    fn current_function(&self) -> Option<usize> {
        self.defined.get(self.started.checked_sub(1)?).copied()
    }

    fn record(&mut self, block: u32, code: u32, fields: &[u64]) -> Option<()> {
        match block {
            block::MODULE => self.global(code, fields),
            block::TYPES => self.type_record(code, fields),
            block::CONSTANTS => self.constant(code, fields),
            block::METADATA => self.metadata_record(code, fields),
            block::ATTACHMENTS => self.attachments(fields),
            block::SYMBOLS => self.symbol(code, fields),
            block::ATTRIBUTE_GROUPS => self.module.attributes.add_group(fields),
            block::ATTRIBUTE_LISTS => self.module.attributes.add_list(fields),
            block::FUNCTION => self.function_record(code, fields),
            _ => None,
        }
    }

    fn global(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        use codes::module as code;
        match (code, fields) {
            (code::TRIPLE, _) => self.module.triple = text(fields),
            (code::DATA_LAYOUT, _) => self.module.data_layout = text(fields),
            (code::VARIABLE, &[ty, bits, initializer, linkage, alignment, ..]) => {
                let mut ty = self.ty(ty)?;
                if bits & u64::from(code::EXPLICIT_TYPE) != 0 {
                    ty = self.module.types.pointer(ty, (bits >> 2) as u32);
                }
                let value = self.push_value(ty, Kind::Global);
                self.module.variables.push(Variable {
                    value,
                    linkage,
                    is_constant: bits & 1 != 0,
                    has_unnamed_address: fields.get(8).is_some_and(|&flag| flag != 0),
                    initializer: initializer.checked_sub(1).map(|number| self.value_at(number)),
                    alignment,
                });
            }
            (code::FUNCTION, &[ty, convention, is_declaration, linkage, attributes, alignment, ..]) => {
                let ty = self.ty(ty)?;
                if !matches!(self.module.types[ty], Type::Function(_)) {
                    return None;
                }
                if is_declaration == 0 {
                    self.defined.push(self.module.functions.len());
                }
                let pointer = self.module.types.pointer(ty, 0);
                let value = self.push_value(pointer, Kind::Global);
                let has_fast_convention = convention == FAST_CONVENTION;
                self.module.functions.push(Function {
                    value,
                    ty,
                    linkage,
                    has_fast_convention,
                    attributes,
                    alignment,
                    body: None,
                });
            }
            (code::VARIABLE | code::FUNCTION | code::ALIAS, _) => return None,
            _ => {}
        }
        Some(())
    }

    fn symbol(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        let (&number, name) = fields.split_first()?;
        let value = if code == codes::symbol::BLOCK { self.block_at(number)? } else { self.value_at(number) };
        self.module.values.get_mut(value.0)?.name = Some(text(name).into());
        Some(())
    }

    fn ty(&self, number: u64) -> Option<TypeId> {
        self.types.get(number as usize).copied()
    }

    fn value_at(&self, number: u64) -> ValueId {
        ValueId(self.values.place(number))
    }

    fn block_at(&self, number: u64) -> Option<ValueId> {
        self.body.blocks.clone().nth(number as usize).map(ValueId)
    }

    fn push_value(&mut self, ty: TypeId, kind: Kind) -> ValueId {
        self.module.values.push(Value { ty, kind, name: None });
        ValueId(self.module.values.len() - 1)
    }
}

/// A record's fields as the bytes of a text.
fn text(fields: &[u64]) -> String {
    String::from_utf8_lossy(&fields.iter().map(|&field| field as u8).collect::<Vec<_>>()).into_owned()
}

/// A number whose lowest bit is its sign. A negative zero is the least number of all.
fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 0 => (field >> 1) as i64,
        _ => -((field >> 1) as i64),
    }
}
