//! What a shader spells out in SPIR-V's own terms.

use crate::{Scalar, TypeId, Value};
use hlslc_source::Symbol;

/// From `[[vk::ext_capability]]` and `[[vk::ext_extension]]` on what an entry point reaches, each once.
#[derive(Debug, Clone, Default)]
pub struct SpirvNeeds {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Symbol>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SpirvDecoration {
    pub number: u32,
    pub operands: DecorationOperands,
}

impl SpirvDecoration {
    pub const BUILT_IN: u32 = 11;
    pub const OFFSET: u32 = 35;
}

#[derive(Debug, Clone, PartialEq)]
pub enum DecorationOperands {
    Literals(Vec<u32>),
    /// Constants, for `OpDecorateId`.
    Ids(Vec<Value>),
    Texts(Vec<Symbol>),
}

/// `vk::SpirvType` or `vk::SpirvOpaqueType`: a value with no parts that the IR can see.
#[derive(Debug, Clone)]
pub struct SpirvType {
    pub opcode: u32,
    /// The size and alignment in bytes, unless it is opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Debug, Clone, Copy)]
pub enum SpirvOperand {
    Type(TypeId),
    /// A scalar and its bits, to be given by id.
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}
