//! The module and its values. Everything that LLVM calls a value, blocks included, lives in one flat arena.

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, EntityRef, ListPool, PrimaryMap, entity_impl};

use crate::constant::{Constant, ConstantTable};
use crate::debug_info::Location;
use crate::instruction::Opcode;
use crate::metadata::{Metadata, MetadataTable};
use crate::types::{TypeId, Types};

/// A variable, function, constant, parameter or instruction. Equal constants are one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "value");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block(pub(crate) Value);

impl Block {
    /// The block as it appears among an instruction's operands.
    pub fn value(self) -> Value {
        self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Linkage {
    #[default]
    External = 0,
    Appending = 2,
    Internal = 3,
}

bitflags! {
    /// Function attributes. A flag's bit number is its number in bitcode.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    pub struct Attributes: u64 {
        const ALWAYS_INLINE = 1 << 2;
        const NO_DUPLICATE = 1 << 12;
        const NO_INLINE = 1 << 14;
        const NO_RETURN = 1 << 17;
        const NO_UNWIND = 1 << 18;
        const READ_NONE = 1 << 20;
        const READ_ONLY = 1 << 21;
        const ARG_MEM_ONLY = 1 << 45;
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct AttributeSet {
    pub flags: Attributes,
    pub strings: Vec<(Box<str>, Box<str>)>,
}

/// A global variable, apart from its name and type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variable {
    pub address_space: u32,
    pub linkage: Linkage,
    pub constant: bool,
    pub unnamed_addr: bool,
    /// `None` declares the variable, which must then be external.
    pub initializer: Option<Value>,
    /// In bytes; 0 leaves it unstated.
    pub align: u32,
}

#[derive(Clone)]
pub(crate) struct GlobalVariable {
    pub value: Value,
    pub name: Box<str>,
    pub data: Variable,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub value: Value,
    pub name: Box<str>,
    /// The function type, which the value's type points to.
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: AttributeSet,
    /// The first of the parameters, which are consecutive. They are made with the first block.
    pub first_parameter: PackedOption<Value>,
    /// In layout order; empty for a declaration.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Variable(u32),
    Function(u32),
    Constant(Constant),
    Parameter,
    /// `last` is the block itself while it is empty, and absent until it has a place in the layout.
    Block {
        function: u32,
        last: PackedOption<Value>,
    },
    Instruction(Opcode),
    /// The argument of a call for a debugger.
    Metadata(Metadata),
}

#[derive(Clone)]
pub(crate) struct ValueData {
    pub ty: TypeId,
    pub kind: Kind,
    pub operands: EntityList<Value>,
    /// A block's first instruction, or an instruction's successor.
    pub next: PackedOption<Value>,
    /// Of an instruction: its place in [`Module::locations`], counted from 1.
    pub location: u32,
    /// Spares most instructions a look-up.
    pub has_attachments: bool,
}

#[derive(Clone)]
pub struct Module {
    pub types: Types,
    pub(crate) triple: &'static str,
    pub(crate) data_layout: &'static str,
    pub(crate) values: PrimaryMap<Value, ValueData>,
    pub(crate) operand_pool: ListPool<Value>,
    pub(crate) constants: ConstantTable,
    pub(crate) variables: Vec<GlobalVariable>,
    pub(crate) functions: Vec<Function>,
    pub(crate) metadata: MetadataTable,
    /// Where new instructions go.
    pub(crate) cursor: Option<Block>,
    pub(crate) locations: Vec<Location>,
    /// The instructions that count as having an effect, until dead ones are next removed.
    pub(crate) kept: Vec<Value>,
}

impl Module {
    pub fn new(triple: &'static str, data_layout: &'static str) -> Self {
        Self {
            types: Types::new(),
            triple,
            data_layout,
            values: PrimaryMap::with_capacity(128),
            operand_pool: ListPool::with_capacity(512),
            constants: ConstantTable::new(),
            variables: Vec::new(),
            functions: Vec::with_capacity(8),
            metadata: MetadataTable::new(),
            cursor: None,
            locations: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// Makes room for this many more instructions, so that the arenas need not move.
    pub fn reserve(&mut self, instructions: usize) {
        self.values.reserve(instructions);
    }

    #[inline]
    pub(crate) fn push_value(&mut self, ty: TypeId, kind: Kind, operands: &[Value]) -> Value {
        let operands = EntityList::from_slice(operands, &mut self.operand_pool);
        self.values.push(ValueData { ty, kind, operands, next: None.into(), location: 0, has_attachments: false })
    }

    /// Adds a global variable that holds a `ty`, and returns the pointer to it. Global names must be unique.
    pub fn add_variable(&mut self, name: &str, ty: TypeId, data: Variable) -> Value {
        let pointer = self.types.pointer(ty, data.address_space);
        let value = self.push_value(pointer, Kind::Variable(self.variables.len() as u32), &[]);
        self.variables.push(GlobalVariable { value, name: name.into(), data });
        value
    }

    /// Declares a function of the function type `ty`. It becomes a definition when it gets a block.
    pub fn add_function(&mut self, name: &str, ty: TypeId, linkage: Linkage, attributes: Attributes) -> Value {
        let pointer = self.types.pointer(ty, 0);
        let value = self.push_value(pointer, Kind::Function(self.functions.len() as u32), &[]);
        self.functions.push(Function {
            value,
            name: name.into(),
            ty,
            linkage,
            attributes: AttributeSet { flags: attributes, strings: Vec::new() },
            first_parameter: None.into(),
            blocks: Vec::new(),
        });
        value
    }

    /// Gives a function the attribute `"key"="text"`, or `"key"` if `text` is empty.
    pub fn add_string_attribute(&mut self, function: Value, key: &str, text: &str) {
        let index = self.function_index(function);
        self.functions[index].attributes.strings.push((key.into(), text.into()));
    }

    pub(crate) fn function_index(&self, function: Value) -> usize {
        match self.values[function].kind {
            Kind::Function(index) => index as usize,
            _ => unreachable!("the value is a function"),
        }
    }

    pub(crate) fn function(&self, function: Value) -> &Function {
        &self.functions[self.function_index(function)]
    }

    /// A block of `function`. It joins the layout when [`Self::position_at`] first names it, and otherwise never.
    pub fn new_block(&mut self, function: Value) -> Block {
        let index = self.function_index(function);
        if self.functions[index].first_parameter.is_none() {
            self.functions[index].first_parameter = self.values.next_key().into();
            let ty = self.functions[index].ty;
            for position in 1..self.types[ty].parts().len() {
                self.push_value(self.types[ty].parts()[position], Kind::Parameter, &[]);
            }
        }
        Block(self.push_value(TypeId::LABEL, Kind::Block { function: index as u32, last: None.into() }, &[]))
    }

    /// A parameter of a function that has a block.
    pub fn parameter(&self, function: Value, index: usize) -> Value {
        self.parameters(self.function(function)).nth(index).expect("the function has a block and this parameter")
    }

    /// The parameters of a function that has a block.
    pub fn parameters_of(&self, function: Value) -> impl Iterator<Item = Value> + use<> {
        self.parameters(self.function(function))
    }

    pub(crate) fn parameters(&self, function: &Function) -> impl Iterator<Item = Value> + use<> {
        let count = self.types[function.ty].parts().len() - 1;
        let range = function.first_parameter.expand().map_or(0..0, |first| first.index()..first.index() + count);
        range.map(Value::new)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.values[value].ty
    }

    /// The name of a global variable or a function.
    pub fn name_of(&self, value: Value) -> Option<&str> {
        match self.values[value].kind {
            Kind::Variable(index) => Some(&self.variables[index as usize].name),
            Kind::Function(index) => Some(&self.functions[index as usize].name),
            Kind::Constant(_) | Kind::Parameter | Kind::Block { .. } | Kind::Instruction(_) | Kind::Metadata(_) => None,
        }
    }

    /// `None` unless the value is an instruction.
    pub fn opcode(&self, value: Value) -> Option<Opcode> {
        match self.values[value].kind {
            Kind::Instruction(opcode) => Some(opcode),
            _ => None,
        }
    }

    /// The operands of an instruction, in the order that [`Opcode`] gives, or the parts of a constant.
    pub fn operands(&self, value: Value) -> &[Value] {
        self.values[value].operands.as_slice(&self.operand_pool)
    }

    /// Every function in the order of creation, which is also the order in the output.
    pub fn functions(&self) -> impl Iterator<Item = Value> {
        self.functions.iter().map(|function| function.value)
    }

    /// One more than the index of any value.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// A function's blocks in layout order.
    pub fn blocks(&self, function: Value) -> &[Block] {
        &self.function(function).blocks
    }

    pub fn has_body(&self, function: Value) -> bool {
        !self.function(function).blocks.is_empty()
    }

    /// A function's instructions in layout order.
    pub fn instructions(&self, function: Value) -> impl Iterator<Item = (Value, Opcode)> {
        self.function(function).blocks.iter().flat_map(|&block| self.block_instructions(block))
    }

    pub fn block_instructions(&self, block: Block) -> impl Iterator<Item = (Value, Opcode)> {
        let mut previous = block.0;
        std::iter::from_fn(move || {
            previous = self.values[previous].next.expand()?;
            Some((previous, self.opcode(previous)?))
        })
    }
}
