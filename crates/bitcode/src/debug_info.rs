//! Debug information: the nodes that describe the source, and what ties instructions to them.

use crate::debug_nodes::{self as nodes, Layout};
use crate::instruction::Opcode;
use crate::metadata::{Item, Metadata};
use crate::module::{Attributes, Block, Kind, Linkage, Module, Value};
use crate::types::TypeId;
use smallvec::SmallVec;

/// A place in the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Metadata,
    /// Null, or what [`Module::debug_call_site`] gives.
    pub inlined_at: Metadata,
}

/// Where something is declared.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub file: Metadata,
    pub line: u32,
}

/// The size of a type, in bits.
#[derive(Clone, Copy)]
pub struct Size {
    pub bits: u32,
    pub alignment: u32,
}

/// How a basic type's bits are read, by DWARF's numbers.
#[derive(Clone, Copy)]
pub enum Encoding {
    Boolean = 2,
    Float = 4,
    Signed = 5,
    Unsigned = 7,
}

/// DWARF's tags.
mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const MEMBER: u32 = 0x0d;
    pub const STRUCTURE: u32 = 0x13;
    pub const TYPEDEF: u32 = 0x16;
    pub const BASIC: u32 = 0x24;
    pub const TEMPLATE_VALUE: u32 = 0x30;
    pub const VARIABLE: u32 = 0x100;
    pub const PARAMETER: u32 = 0x101;
}

/// What a field of a node is given.
enum Given<'a> {
    Node(Metadata),
    Number(u32),
    Text(&'a str),
}

use Given::{Node, Number, Text};

/// The two functions whose calls tell a debugger where a variable is.
#[derive(Clone, Copy)]
pub struct DebugIntrinsics {
    value: Value,
    declare: Value,
}

/// What such a call says of a variable.
pub enum Whereabouts {
    /// From here on it is this.
    Value(Value),
    /// It is always behind this pointer.
    Memory(Value),
}

impl Module {
    /// The fields that are not given are null or 0.
    fn debug_fields(&mut self, layout: &Layout, given: &[(&str, Given)]) -> SmallVec<[Metadata; 18]> {
        let mut operands = SmallVec::from_elem(Metadata::NULL, layout.fields.len());
        for (name, field) in given {
            operands[layout.position(name).expect("the node has the field")] = match *field {
                Node(node) => node,
                Number(number) => self.metadata.intern(Item::Number(number)),
                Text(text) => self.md_string(text),
            };
        }
        operands
    }

    fn debug_node(&mut self, layout: &Layout, given: &[(&str, Given)]) -> Metadata {
        let operands = self.debug_fields(layout, given);
        self.metadata.intern(Item::Debug { code: layout.code, distinct: false, operands: &operands })
    }

    fn distinct_debug_node(&mut self, layout: &Layout, given: &[(&str, Given)]) -> Metadata {
        let operands = self.debug_fields(layout, given);
        self.metadata.push(Item::Debug { code: layout.code, distinct: true, operands: &operands })
    }

    pub fn debug_file(&mut self, name: &str) -> Metadata {
        self.debug_node(&nodes::FILE, &[("filename", Text(name)), ("directory", Text(""))])
    }

    pub fn debug_basic_type(&mut self, name: &str, size: Size, encoding: Encoding) -> Metadata {
        let fields = [
            ("tag", Number(tag::BASIC)),
            ("name", Text(name)),
            ("size", Number(size.bits)),
            ("align", Number(size.alignment)),
            ("encoding", Number(encoding as u32)),
        ];
        self.debug_node(&nodes::BASIC_TYPE, &fields)
    }

    pub fn debug_typedef(&mut self, name: &str, ty: Metadata) -> Metadata {
        let fields = [("tag", Number(tag::TYPEDEF)), ("name", Text(name)), ("baseType", Node(ty))];
        self.debug_node(&nodes::DERIVED_TYPE, &fields)
    }

    /// An array with these lengths, outermost first.
    pub fn debug_array_type(&mut self, element: Metadata, lengths: &[u32], size: Size) -> Metadata {
        let range = |&length: &u32| self.debug_node(&nodes::SUBRANGE, &[("count", Number(length))]);
        let ranges: SmallVec<[Metadata; 2]> = lengths.iter().map(range).collect();
        let fields = [
            ("tag", Number(tag::ARRAY)),
            ("baseType", Node(element)),
            ("size", Number(size.bits)),
            ("align", Number(size.alignment)),
            ("elements", Node(self.md_node(&ranges))),
        ];
        self.debug_node(&nodes::COMPOSITE_TYPE, &fields)
    }

    pub fn debug_member(&mut self, declaration: Declaration, ty: Metadata, size: Size, offset: u32) -> Metadata {
        let fields = [
            ("tag", Number(tag::MEMBER)),
            ("name", Text(declaration.name)),
            ("file", Node(declaration.file)),
            ("line", Number(declaration.line)),
            ("baseType", Node(ty)),
            ("size", Number(size.bits)),
            ("align", Number(size.alignment)),
            ("offset", Number(offset)),
        ];
        self.debug_node(&nodes::DERIVED_TYPE, &fields)
    }

    /// A struct, or with `arguments` an instance of a class template.
    pub fn debug_record_type(
        &mut self,
        declaration: Declaration,
        size: Size,
        members: &[Metadata],
        arguments: Option<&[Metadata]>,
    ) -> Metadata {
        let fields = [
            ("tag", Number(if arguments.is_some() { tag::CLASS } else { tag::STRUCTURE })),
            ("name", Text(declaration.name)),
            ("file", Node(declaration.file)),
            ("line", Number(declaration.line)),
            ("size", Number(size.bits)),
            ("align", Number(size.alignment)),
            ("elements", Node(self.md_node(members))),
            ("templateParams", Node(arguments.map_or(Metadata::NULL, |arguments| self.md_node(arguments)))),
        ];
        self.debug_node(&nodes::COMPOSITE_TYPE, &fields)
    }

    /// A template's argument: the type `ty`, or else a number of that type.
    pub fn debug_template_argument(&mut self, name: &str, ty: Metadata, number: Option<u32>) -> Metadata {
        let Some(number) = number else {
            return self.debug_node(&nodes::TEMPLATE_TYPE, &[("name", Text(name)), ("type", Node(ty))]);
        };
        let value = Node(self.md_i32(number));
        let fields = [("tag", Number(tag::TEMPLATE_VALUE)), ("name", Text(name)), ("type", Node(ty)), ("value", value)];
        self.debug_node(&nodes::TEMPLATE_VALUE, &fields)
    }

    /// `signature` starts with the result, which is null for `void`. A function that is inlined everywhere has no `code`.
    pub fn debug_function(
        &mut self,
        declaration: Declaration,
        signature: &[Metadata],
        code: Option<Value>,
    ) -> Metadata {
        const IS_PROTOTYPED: u32 = 1 << 8;
        let types = Node(self.md_node(signature));
        let fields = [
            ("scope", Node(declaration.file)),
            ("name", Text(declaration.name)),
            ("file", Node(declaration.file)),
            ("line", Number(declaration.line)),
            ("type", Node(self.debug_node(&nodes::SUBROUTINE_TYPE, &[("types", types)]))),
            ("isDefinition", Number(1)),
            ("scopeLine", Number(declaration.line)),
            ("flags", Number(IS_PROTOTYPED)),
            ("function", Node(code.map_or(Metadata::NULL, |code| self.md_value(code)))),
        ];
        self.distinct_debug_node(&nodes::SUBPROGRAM, &fields)
    }

    /// Lists a function's variables, so that those without a value are kept too.
    pub fn set_debug_variables(&mut self, function: Metadata, variables: &[Metadata]) {
        let list = self.md_node(variables);
        self.metadata.set_operand(function, nodes::SUBPROGRAM.position("variables").expect("it has them"), list);
    }

    pub fn debug_block(&mut self, parent: Metadata, file: Metadata, line: u32, column: u32) -> Metadata {
        let fields =
            [("scope", Node(parent)), ("file", Node(file)), ("line", Number(line)), ("column", Number(column))];
        self.distinct_debug_node(&nodes::LEXICAL_BLOCK, &fields)
    }

    /// A parameter has its number, counted from 1.
    pub fn debug_local(
        &mut self,
        declaration: Declaration,
        scope: Metadata,
        ty: Metadata,
        parameter: Option<u32>,
    ) -> Metadata {
        let fields = [
            ("tag", Number(if parameter.is_some() { tag::PARAMETER } else { tag::VARIABLE })),
            ("scope", Node(scope)),
            ("name", Text(declaration.name)),
            ("file", Node(declaration.file)),
            ("line", Number(declaration.line)),
            ("type", Node(ty)),
            ("arg", Number(parameter.unwrap_or(0))),
        ];
        self.debug_node(&nodes::LOCAL_VARIABLE, &fields)
    }

    /// `value` is a constant, or the variable that holds it.
    pub fn debug_global(
        &mut self,
        declaration: Declaration,
        ty: Metadata,
        is_static: bool,
        value: Option<Value>,
    ) -> Metadata {
        let fields = [
            ("scope", Node(declaration.file)),
            ("name", Text(declaration.name)),
            ("file", Node(declaration.file)),
            ("line", Number(declaration.line)),
            ("type", Node(ty)),
            ("isLocal", Number(is_static.into())),
            ("isDefinition", Number(1)),
            ("variable", Node(value.map_or(Metadata::NULL, |value| self.md_value(value)))),
        ];
        self.debug_node(&nodes::GLOBAL_VARIABLE, &fields)
    }

    /// One inlined call. Two at one place are different.
    pub fn debug_call_site(&mut self, Location { line, column, scope, inlined_at }: Location) -> Metadata {
        let fields = [
            ("line", Number(line)),
            ("column", Number(column)),
            ("scope", Node(scope)),
            ("inlinedAt", Node(inlined_at)),
        ];
        self.distinct_debug_node(&nodes::LOCATION, &fields)
    }

    /// The expression for some bits of a variable, by their offset and count, or else for all of it.
    pub fn debug_piece(&mut self, piece: Option<(u32, u32)>) -> Metadata {
        const BIT_PIECE: u32 = 0x9d;
        let numbers = piece.into_iter().flat_map(|(offset, bits)| [BIT_PIECE, offset, bits]);
        let operands: SmallVec<[Metadata; 3]> = numbers.map(|it| self.metadata.intern(Item::Number(it))).collect();
        self.metadata.intern(Item::Debug { code: nodes::EXPRESSION.code, distinct: false, operands: &operands })
    }

    /// Makes the module's compile unit.
    pub fn set_compile_unit(&mut self, file: Metadata, producer: &str, functions: &[Metadata], globals: &[Metadata]) {
        const C_PLUS_PLUS: u32 = 4;
        const FULL_INFORMATION: u32 = 1;
        const WARN_ON_MISMATCH: u32 = 2;
        let fields = [
            ("language", Number(C_PLUS_PLUS)),
            ("file", Node(file)),
            ("producer", Text(producer)),
            ("emissionKind", Number(FULL_INFORMATION)),
            ("enums", Node(self.md_node(&[]))),
            ("subprograms", Node(self.md_node(functions))),
            ("globals", Node(self.md_node(globals))),
        ];
        let unit = self.distinct_debug_node(&nodes::COMPILE_UNIT, &fields);
        self.set_named_metadata("llvm.dbg.cu", &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let flag = [self.md_i32(WARN_ON_MISMATCH), self.md_string(name), self.md_i32(version)];
            self.md_node(&flag)
        });
        self.set_named_metadata("llvm.module.flags", &flags);
    }

    pub fn set_location(&mut self, instruction: Value, location: Location) {
        if self.locations.last() != Some(&location) {
            self.locations.push(location);
        }
        self.values[instruction].location = self.locations.len() as u32;
    }

    pub(crate) fn location(&self, instruction: Value) -> Option<Location> {
        self.values[instruction].location.checked_sub(1).map(|at| self.locations[at as usize])
    }

    /// Declares them, which must be done only once.
    pub fn debug_intrinsics(&mut self) -> DebugIntrinsics {
        let mut declare = |name, parameters: &[TypeId]| {
            let ty = self.types.function(TypeId::VOID, parameters);
            self.add_function(name, ty, Linkage::External, Attributes::NO_UNWIND | Attributes::READ_NONE)
        };
        DebugIntrinsics {
            value: declare("llvm.dbg.value", &[TypeId::METADATA, TypeId::I64, TypeId::METADATA, TypeId::METADATA]),
            declare: declare("llvm.dbg.declare", &[TypeId::METADATA; 3]),
        }
    }

    /// Says where a piece of a variable is, after an instruction of `block` or after the block's own value.
    pub fn insert_debug_call(
        &mut self,
        intrinsics: DebugIntrinsics,
        (block, previous): (Block, Value),
        whereabouts: Whereabouts,
        variable: Metadata,
        piece: Metadata,
    ) -> Value {
        let (Whereabouts::Value(operand) | Whereabouts::Memory(operand)) = whereabouts;
        let operand = self.metadata.intern(Item::Value(operand));
        let [operand, variable, piece] =
            [operand, variable, piece].map(|it| self.push_value(TypeId::METADATA, Kind::Metadata(it), &[]));
        let operands: &[Value] = match whereabouts {
            Whereabouts::Value(_) => &[intrinsics.value, operand, self.i64(0), variable, piece],
            Whereabouts::Memory(_) => &[intrinsics.declare, operand, variable, piece],
        };
        self.insert_after(block, previous, TypeId::VOID, Opcode::Call, operands)
    }

    /// Whether `id` is an instruction or a parameter as metadata, which belongs to its function.
    pub(crate) fn is_local(&self, id: Metadata) -> bool {
        matches!(self.metadata.get(id), Item::Value(value) if !self.is_constant(value))
    }
}
