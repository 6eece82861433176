//! The numbers of LLVM 3.7's blocks, and of the records in each.

/// What a bitcode file starts with.
pub const MAGIC: &[u8] = b"BC\xc0\xde";

/// The ids that an entry of the bitstream starts with.
pub mod entry {
    pub const END_BLOCK: u32 = 0;
    pub const ENTER_BLOCK: u32 = 1;
    pub const DEFINE_ABBREVIATION: u32 = 2;
    pub const UNABBREVIATED: u32 = 3;
    pub const FIRST_ABBREVIATION: u32 = 4;
}

/// How a field of an abbreviation is packed, unless it is a literal.
pub mod encoding {
    pub const FIXED: u32 = 1;
    pub const VARIABLE: u32 = 2;
    pub const ARRAY: u32 = 3;
    pub const CHAR6: u32 = 4;
    pub const BLOB: u32 = 5;
}

pub mod block {
    pub const INFO: u32 = 0;
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

pub mod info {
    pub const SET_BLOCK: u32 = 1;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const ALIAS: u32 = 14;

    /// A bit of a variable's record: its type is that of its contents, and not a pointer to them.
    pub const EXPLICIT_TYPE: u32 = 2;
}

pub mod attribute {
    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;

    /// What a group is on, unless that is the result (0) or a parameter (from 1).
    pub const ON_FUNCTION: u64 = u32::MAX as u64;

    /// The forms of an attribute in a group.
    pub const FLAG: u64 = 0;
    pub const FLAG_AND_NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_TEXT: u64 = 4;
}

pub mod symbol {
    pub const VALUE: u32 = 1;
    pub const BLOCK: u32 = 2;
}

pub mod ty {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const LABEL: u32 = 5;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const ZERO: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const ZERO_ENDED_STRING: u32 = 9;
    pub const BINARY: u32 = 10;
    pub const CAST: u32 = 11;
    pub const ELEMENT_POINTER: u32 = 12;
    pub const SELECT: u32 = 13;
    pub const COMPARE: u32 = 17;
    pub const IN_BOUNDS_ELEMENT_POINTER: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
}

pub mod function {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const ATOMIC_RMW: u32 = 38;
    pub const ELEMENT_POINTER: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;

    /// The bits that say that a record has the callee's type, or that of what is allocated.
    pub const CALL_EXPLICIT_TYPE: u32 = 1 << 15;
    pub const ALLOCA_EXPLICIT_TYPE: u32 = 1 << 6;
}

/// An alignment in bytes as bitcode holds it; 0 stays "unstated".
pub fn alignment(bytes: u32) -> u32 {
    bytes.checked_ilog2().map_or(0, |log| log + 1)
}
