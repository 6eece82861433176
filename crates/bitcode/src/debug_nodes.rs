//! The layouts of LLVM 3.7's nodes of debug information.
//!
//! A node's record starts with a flag for being distinct, and then has its fields in the order that is given here.

/// What a field of a record holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    /// One more than the number of a node or a value, or 0 for null.
    Node,
    /// The same for a string.
    Text,
    /// The number of a node that cannot be null.
    Scope,
    Number,
    /// A number that is complemented if it is negative, with its sign in the lowest bit.
    Rotated,
    Bool,
    /// One of DWARF's constants, some of which are named here.
    OneOf(&'static [(u64, &'static str)]),
    /// A set of [`FLAGS`].
    Flags,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: &'static str,
    pub holds: Holds,
    /// Whether assembly has it even when it is null or 0.
    pub is_required: bool,
}

const fn optional(name: &'static str, holds: Holds) -> Field {
    Field { name, holds, is_required: false }
}

const fn required(name: &'static str, holds: Holds) -> Field {
    Field { name, holds, is_required: true }
}

#[derive(PartialEq, Eq)]
pub(crate) struct Layout {
    pub name: &'static str,
    pub code: u32,
    pub fields: &'static [Field],
}

impl Layout {
    pub fn with_code(code: u32) -> Option<&'static Self> {
        LAYOUTS.iter().find(|layout| layout.code == code)
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|own| own.name == field)
    }
}

#[rustfmt::skip]
const TAGS: &[(u64, &str)] = &[
    (0x01, "DW_TAG_array_type"), (0x02, "DW_TAG_class_type"), (0x04, "DW_TAG_enumeration_type"),
    (0x08, "DW_TAG_imported_declaration"), (0x0d, "DW_TAG_member"), (0x0f, "DW_TAG_pointer_type"),
    (0x10, "DW_TAG_reference_type"), (0x13, "DW_TAG_structure_type"), (0x16, "DW_TAG_typedef"),
    (0x17, "DW_TAG_union_type"), (0x1c, "DW_TAG_inheritance"), (0x24, "DW_TAG_base_type"), (0x26, "DW_TAG_const_type"),
    (0x30, "DW_TAG_template_value_parameter"), (0x35, "DW_TAG_volatile_type"), (0x37, "DW_TAG_restrict_type"),
    (0x3a, "DW_TAG_imported_module"), (0x100, "DW_TAG_auto_variable"), (0x101, "DW_TAG_arg_variable"),
];

const ENCODINGS: &[(u64, &str)] =
    &[(2, "DW_ATE_boolean"), (4, "DW_ATE_float"), (5, "DW_ATE_signed"), (7, "DW_ATE_unsigned")];

const LANGUAGES: &[(u64, &str)] = &[(4, "DW_LANG_C_plus_plus")];

/// Each is `DIFlag` and this name. The two lowest bits are one number, so `Public` comes first.
#[rustfmt::skip]
pub(crate) const FLAGS: &[(u64, &str)] = &[
    (3, "Public"), (1, "Private"), (2, "Protected"), (1 << 2, "FwdDecl"), (1 << 5, "Virtual"), (1 << 6, "Artificial"),
    (1 << 7, "Explicit"), (1 << 8, "Prototyped"), (1 << 10, "ObjectPointer"), (1 << 11, "Vector"),
    (1 << 12, "StaticMember"),
];

/// The operations of an [`EXPRESSION`], each with the number of its arguments.
pub(crate) const OPERATIONS: &[(u64, &str, usize)] =
    &[(0x06, "DW_OP_deref", 0), (0x22, "DW_OP_plus", 1), (0x9d, "DW_OP_bit_piece", 2)];

use Holds::{Bool, Flags, Node, Number, OneOf, Rotated, Scope, Text};

const TAG: Field = required("tag", OneOf(TAGS));
const NAME: Field = optional("name", Text);
const LINKAGE_NAME: Field = optional("linkageName", Text);
const SCOPE: Field = required("scope", Node);
const IN_FILE: Field = optional("file", Node);
const LINE: Field = optional("line", Number);
const COLUMN: Field = optional("column", Number);
const TYPE: Field = optional("type", Node);
const SIZE: Field = optional("size", Number);
const ALIGN: Field = optional("align", Number);
const OFFSET: Field = optional("offset", Number);
const WITH_FLAGS: Field = optional("flags", Flags);
const IS_LOCAL: Field = required("isLocal", Bool);
const IS_DEFINITION: Field = required("isDefinition", Bool);
const IS_OPTIMIZED: Field = required("isOptimized", Bool);

macro_rules! layouts {
    ($($(#[$doc:meta])* $constant:ident $code:literal $name:literal $fields:tt)*) => {
        $($(#[$doc])* pub(crate) const $constant: Layout = Layout { name: $name, code: $code, fields: &$fields };)*
        const LAYOUTS: &[Layout] = &[$($constant),*];
    };
}

layouts! {
    LOCATION 7 "DILocation" [required("line", Number), COLUMN, required("scope", Scope), optional("inlinedAt", Node)]
    SUBRANGE 13 "DISubrange" [required("count", Number), optional("lowerBound", Rotated)]
    ENUMERATOR 14 "DIEnumerator" [required("value", Rotated), required("name", Text)]
    BASIC_TYPE 15 "DIBasicType" [TAG, NAME, SIZE, ALIGN, optional("encoding", OneOf(ENCODINGS))]
    FILE 16 "DIFile" [required("filename", Text), required("directory", Text)]
    DERIVED_TYPE 17 "DIDerivedType" [
        TAG, NAME, IN_FILE, LINE, optional("scope", Node), required("baseType", Node), SIZE, ALIGN, OFFSET, WITH_FLAGS,
        optional("extraData", Node),
    ]
    COMPOSITE_TYPE 18 "DICompositeType" [
        TAG, NAME, IN_FILE, LINE, optional("scope", Node), optional("baseType", Node), SIZE, ALIGN, OFFSET, WITH_FLAGS,
        optional("elements", Node), optional("runtimeLang", Number), optional("vtableHolder", Node),
        optional("templateParams", Node), optional("identifier", Text),
    ]
    SUBROUTINE_TYPE 19 "DISubroutineType" [WITH_FLAGS, required("types", Node)]
    COMPILE_UNIT 20 "DICompileUnit" [
        required("language", OneOf(LANGUAGES)), required("file", Node), optional("producer", Text), IS_OPTIMIZED,
        optional("flags", Text), required("runtimeVersion", Number), optional("splitDebugFilename", Text),
        required("emissionKind", Number), optional("enums", Node), optional("retainedTypes", Node),
        optional("subprograms", Node), optional("globals", Node), optional("imports", Node), optional("dwoId", Number),
    ]
    SUBPROGRAM 21 "DISubprogram" [
        SCOPE, NAME, LINKAGE_NAME, IN_FILE, LINE, TYPE, IS_LOCAL, IS_DEFINITION, optional("scopeLine", Number),
        optional("containingType", Node), optional("virtuality", Number), optional("virtualIndex", Number), WITH_FLAGS,
        IS_OPTIMIZED, optional("function", Node), optional("templateParams", Node), optional("declaration", Node),
        optional("variables", Node),
    ]
    LEXICAL_BLOCK 22 "DILexicalBlock" [SCOPE, IN_FILE, LINE, COLUMN]
    BLOCK_FILE 23 "DILexicalBlockFile" [SCOPE, IN_FILE, required("discriminator", Number)]
    NAMESPACE 24 "DINamespace" [SCOPE, IN_FILE, NAME, LINE]
    TEMPLATE_TYPE 25 "DITemplateTypeParameter" [NAME, required("type", Node)]
    TEMPLATE_VALUE 26 "DITemplateValueParameter" [TAG, NAME, TYPE, required("value", Node)]
    GLOBAL_VARIABLE 27 "DIGlobalVariable" [
        SCOPE, NAME, LINKAGE_NAME, IN_FILE, LINE, TYPE, IS_LOCAL, IS_DEFINITION, optional("variable", Node),
        optional("declaration", Node),
    ]
    LOCAL_VARIABLE 28 "DILocalVariable" [TAG, SCOPE, NAME, IN_FILE, LINE, TYPE, optional("arg", Number), WITH_FLAGS]
    /// In place of fields it has any number of [`OPERATIONS`].
    EXPRESSION 29 "DIExpression" []
    IMPORTED_ENTITY 31 "DIImportedEntity" [TAG, SCOPE, optional("entity", Node), LINE, NAME]
}
