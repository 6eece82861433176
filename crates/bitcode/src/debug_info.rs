//! Debug information: the nodes that describe files, functions and lines.

use crate::metadata::{Item, Metadata};
use crate::module::{Module, Value};

/// A kind of node, with its fields in the order of its record. A field whose name ends in `?` is a flag.
#[derive(PartialEq, Eq)]
pub(crate) struct Schema {
    pub name: &'static str,
    pub code: u32,
    pub is_distinct: bool,
    pub fields: &'static [&'static str],
}

impl std::hash::Hash for Schema {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.code.hash(state);
    }
}

const FILE: Schema = Schema { name: "DIFile", code: 16, is_distinct: false, fields: &["filename", "directory"] };
const SUBROUTINE_TYPE: Schema =
    Schema { name: "DISubroutineType", code: 19, is_distinct: false, fields: &["flags", "types"] };
#[rustfmt::skip]
const COMPILE_UNIT: Schema = Schema { name: "DICompileUnit", code: 20, is_distinct: true, fields: &[
    "language", "file", "producer", "isOptimized?", "flags", "runtimeVersion", "splitDebugFilename", "emissionKind",
    "enums", "retainedTypes", "subprograms", "globals", "imports", "dwoId",
] };
#[rustfmt::skip]
const SUBPROGRAM: Schema = Schema { name: "DISubprogram", code: 21, is_distinct: false, fields: &[
    "scope", "name", "linkageName", "file", "line", "type", "isLocal?", "isDefinition?", "scopeLine", "containingType",
    "virtuality", "virtualIndex", "flags", "isOptimized?", "function", "templateParams", "declaration", "variables",
] };
const BLOCK_FILE: Schema =
    Schema { name: "DILexicalBlockFile", code: 23, is_distinct: false, fields: &["scope", "file", "discriminator"] };
/// Its record is in the function, after the instruction.
pub(crate) const LOCATION: Schema =
    Schema { name: "DILocation", code: 35, is_distinct: false, fields: &["line", "column", "scope", "inlinedAt"] };

impl Module {
    /// Marks the functions and instructions made from now on with a number, from which the caller can find their places.
    pub fn set_origin(&mut self, origin: u32) {
        self.origin = origin;
    }

    pub fn origin(&self, value: Value) -> u32 {
        self.values[value].origin
    }

    fn number(&mut self, number: u32) -> Metadata {
        self.metadata.intern(Item::Number(number))
    }

    /// The fields that are not given are null or 0.
    fn debug_node(&mut self, schema: &'static Schema, given: &[(&str, Metadata)]) -> Metadata {
        let mut operands = [Metadata::NULL; SUBPROGRAM.fields.len()];
        for &(name, operand) in given {
            let position = schema.fields.iter().position(|field| field.trim_end_matches('?') == name);
            operands[position.expect("the schema has the field")] = operand;
        }
        self.metadata.intern(Item::Debug { schema, operands: &operands[..schema.fields.len()] })
    }

    pub fn debug_file(&mut self, name: &str) -> Metadata {
        let fields = [("filename", self.md_string(name)), ("directory", self.md_string(""))];
        self.debug_node(&FILE, &fields)
    }

    /// The scope of a function that has no result and no parameters to show.
    pub fn debug_function(&mut self, function: Value, name: &str, file: Metadata, line: u32) -> Metadata {
        let types = self.md_node(&[Metadata::NULL]);
        let fields = [
            ("scope", file),
            ("name", self.md_string(name)),
            ("file", file),
            ("line", self.number(line)),
            ("type", self.debug_node(&SUBROUTINE_TYPE, &[("types", types)])),
            ("isDefinition", self.number(1)),
            ("scopeLine", self.number(line)),
            ("function", self.md_value(function)),
        ];
        self.debug_node(&SUBPROGRAM, &fields)
    }

    /// The part of `scope` that is written in another file.
    pub fn debug_scope_in_file(&mut self, scope: Metadata, file: Metadata) -> Metadata {
        let fields = [("scope", scope), ("file", file), ("discriminator", self.number(0))];
        self.debug_node(&BLOCK_FILE, &fields)
    }

    pub fn set_location(&mut self, instruction: Value, line: u32, column: u32, scope: Metadata) {
        let fields = [("line", self.number(line)), ("column", self.number(column)), ("scope", scope)];
        let location = self.debug_node(&LOCATION, &fields);
        self.attach(instruction, "dbg", location);
    }

    /// Makes the module's compile unit, which lists every [`Self::debug_function`].
    pub fn set_compile_unit(&mut self, file: Metadata, producer: &str, functions: &[Metadata]) {
        const C_PLUS_PLUS: u32 = 4;
        const FULL_INFORMATION: u32 = 1;
        const WARN_ON_MISMATCH: u32 = 2;
        let fields = [
            ("language", self.number(C_PLUS_PLUS)),
            ("file", file),
            ("producer", self.md_string(producer)),
            ("emissionKind", self.number(FULL_INFORMATION)),
            ("enums", self.md_node(&[])),
            ("subprograms", self.md_node(functions)),
        ];
        let unit = self.debug_node(&COMPILE_UNIT, &fields);
        self.set_named_metadata("llvm.dbg.cu", &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let flag = [self.md_i32(WARN_ON_MISMATCH), self.md_string(name), self.md_i32(version)];
            self.md_node(&flag)
        });
        self.set_named_metadata("llvm.module.flags", &flags);
    }
}
