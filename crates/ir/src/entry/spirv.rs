//! What a shader spells out in SPIR-V's own terms.

use crate::{Scalar, TypeId, Value};
use hlslc_source::{Span, Symbol};

/// From the attributes on what an entry point reaches, each once.
#[derive(Debug, Clone, Default)]
pub struct SpirvNeeds {
    pub capabilities: Vec<(u32, Span)>,
    pub extensions: Vec<Symbol>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SpirvDecoration {
    pub number: u32,
    pub operands: DecorationOperands,
    pub span: Span,
}

impl SpirvDecoration {
    pub const BUILT_IN: u32 = 11;
    pub const OFFSET: u32 = 35;
    const VOLATILE: u32 = 21;
    const COHERENT: u32 = 23;

    /// Whether it says that others may change the memory at any time, so that every load must stay.
    pub fn is_volatile(&self) -> bool {
        matches!(self.number, Self::VOLATILE | Self::COHERENT)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum DecorationOperands {
    Literals(Vec<u32>),
    /// Constants, for `OpDecorateId`.
    Ids(Vec<Value>),
    Texts(Vec<Symbol>),
}

/// `vk::SpirvType` and its kin, or `vk::BufferPointer`: a value with no parts that the IR can see.
#[derive(Debug, Clone, Default)]
pub struct SpirvType {
    /// 0 for a `vk::ext_type` that nothing defines, and for a `vk::BufferPointer`.
    pub opcode: u32,
    /// The size and alignment in bytes, unless it is opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
    pub decorations: Vec<SpirvDecoration>,
    /// What a `vk::BufferPointer` points to. This is the only way for a type to lead back to itself.
    pub target: Option<TypeId>,
}

#[derive(Debug, Clone, Copy)]
pub enum SpirvOperand {
    Type(TypeId),
    /// A scalar and its bits, to be given by id.
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}
