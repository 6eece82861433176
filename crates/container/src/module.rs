//! The part of an LLVM 3.7 module that describes a shader: its types, its integer constants and its metadata.
//!
//! The bodies of functions are skipped.

use rustc_hash::FxHashMap;

use crate::bitstream::{self, Event};
use crate::{Malformed, Result};

const MODULE_BLOCK: u64 = 8;
const CONSTANTS_BLOCK: u64 = 11;
const METADATA_BLOCK: u64 = 15;
const TYPE_BLOCK: u64 = 17;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(usize);

/// The elements of a vector, an array or a struct come before it in the table, so no type contains itself.
#[derive(Debug)]
pub(crate) enum Type {
    /// With its width in bits.
    Scalar(u64),
    Vector(TypeId, u32),
    Array(TypeId, u32),
    /// Each field has its offset in a structured buffer.
    Struct {
        name: String,
        fields: Vec<(TypeId, u32)>,
    },
    Pointer(TypeId),
    Other,
}

/// Where a type lies in a structured buffer.
#[derive(Clone, Copy)]
struct Extent {
    bytes: u32,
    alignment: u32,
}

enum Metadata {
    Text(String),
    Value(TypeId, usize),
    /// Each operand is one more than its index, or 0 for null.
    Tuple(Vec<u64>),
    /// Debug information.
    Other,
}

#[derive(Default)]
pub(crate) struct Module {
    /// Whether 16-bit types take 16 bits in memory, as with `-enable-16bit-types`.
    pub has_16_bit_types: bool,
    types: Vec<Type>,
    extents: Vec<Extent>,
    /// Each global and constant, with its value if it is an integer.
    values: Vec<Option<u64>>,
    metadata: Vec<Metadata>,
    named: FxHashMap<String, Vec<u64>>,
    /// A name that one record gives to the struct or the list in the next.
    next_name: String,
}

impl Module {
    pub fn parse(bitcode: &[u8]) -> Result<Self> {
        let mut module = Self::default();
        let blocks = [MODULE_BLOCK, CONSTANTS_BLOCK, METADATA_BLOCK, TYPE_BLOCK];
        let outcome = bitstream::read(bitcode, &blocks, |event| match event {
            Event::Record { block: TYPE_BLOCK, code, fields } => module.read_type(code, fields),
            Event::Record { block: METADATA_BLOCK, code, fields } => module.read_metadata(code, fields),
            Event::Record { block, code, fields } => module.read_value(block, code, fields),
            Event::Enter(_) | Event::Leave => Some(()),
        });
        outcome.and_then(|()| module.lay_out_types()).ok_or(Malformed("the bitcode"))?;
        Ok(module)
    }

    fn read_value(&mut self, block: u64, code: u64, fields: &[u64]) -> Option<()> {
        const DATA_LAYOUT: u64 = 3;
        const VARIABLE: u64 = 7;
        const FUNCTION: u64 = 8;
        const ALIAS: u64 = 14;
        const SET_TYPE: u64 = 1;
        const NULL: u64 = 2;
        const INTEGER: u64 = 4;
        match (block, code) {
            (MODULE_BLOCK, DATA_LAYOUT) => self.has_16_bit_types = text(fields).contains("f16:16"),
            (MODULE_BLOCK, VARIABLE | FUNCTION | ALIAS) => self.values.push(None),
            (MODULE_BLOCK, _) | (_, SET_TYPE) => {}
            (_, NULL) => self.values.push(Some(0)),
            (_, INTEGER) => {
                // The lowest bit is the sign.
                let field = fields.first()?;
                self.values.push(Some(if field & 1 == 0 { field >> 1 } else { (field >> 1).wrapping_neg() }));
            }
            _ => self.values.push(None),
        }
        Some(())
    }

    fn read_type(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        const COUNT: u64 = 1;
        const FLOAT: u64 = 3;
        const DOUBLE: u64 = 4;
        const INTEGER: u64 = 7;
        const POINTER: u64 = 8;
        const HALF: u64 = 10;
        const ARRAY: u64 = 11;
        const VECTOR: u64 = 12;
        const UNNAMED_STRUCT: u64 = 18;
        const STRUCT_NAME: u64 = 19;
        const NAMED_STRUCT: u64 = 20;
        let id = |field: u64| TypeId(field as usize);
        let ty = match (code, fields) {
            (COUNT, _) => return Some(()),
            (STRUCT_NAME, _) => {
                self.next_name = text(fields);
                return Some(());
            }
            (HALF, _) => Type::Scalar(16),
            (FLOAT, _) => Type::Scalar(32),
            (DOUBLE, _) => Type::Scalar(64),
            (INTEGER, &[bits]) => Type::Scalar(bits),
            (POINTER, &[pointee, ..]) => Type::Pointer(id(pointee)),
            (ARRAY, &[length, element]) => Type::Array(id(element), length as u32),
            (VECTOR, &[length, element]) => Type::Vector(id(element), length as u32),
            (UNNAMED_STRUCT | NAMED_STRUCT, [_is_packed, members @ ..]) => Type::Struct {
                name: std::mem::take(&mut self.next_name),
                fields: members.iter().map(|&member| (id(member), 0)).collect(),
            },
            _ => Type::Other,
        };
        self.types.push(ty);
        Some(())
    }

    /// Works out sizes and offsets, which depend on the data layout that follows the table of types.
    fn lay_out_types(&mut self) -> Option<()> {
        let align = |offset: u32, alignment| offset.checked_next_multiple_of(alignment).unwrap_or(offset);
        for ty in &mut self.types {
            let extent = match ty {
                Type::Scalar(16) if self.has_16_bit_types => Extent { bytes: 2, alignment: 2 },
                Type::Scalar(64) => Extent { bytes: 8, alignment: 8 },
                Type::Scalar(_) | Type::Pointer(_) | Type::Other => Extent { bytes: 4, alignment: 4 },
                Type::Vector(element, length) | Type::Array(element, length) => {
                    let element = self.extents.get(element.0)?;
                    Extent { bytes: element.bytes.saturating_mul(*length), ..*element }
                }
                Type::Struct { fields, .. } => {
                    let mut whole = Extent { bytes: 0, alignment: 1 };
                    for (field, offset) in fields {
                        let Extent { bytes, alignment } = *self.extents.get(field.0)?;
                        *offset = align(whole.bytes, alignment);
                        whole =
                            Extent { bytes: offset.saturating_add(bytes), alignment: alignment.max(whole.alignment) };
                    }
                    Extent { bytes: align(whole.bytes, whole.alignment), ..whole }
                }
            };
            self.extents.push(extent);
        }
        Some(())
    }

    fn read_metadata(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        const STRING: u64 = 1;
        const VALUE: u64 = 2;
        const NODE: u64 = 3;
        const NAME: u64 = 4;
        const DISTINCT_NODE: u64 = 5;
        const KIND: u64 = 6;
        const NAMED_NODE: u64 = 10;
        match code {
            STRING => self.metadata.push(Metadata::Text(text(fields))),
            VALUE => self.metadata.push(Metadata::Value(TypeId(*fields.first()? as usize), *fields.get(1)? as usize)),
            NODE | DISTINCT_NODE => self.metadata.push(Metadata::Tuple(fields.to_vec())),
            NAME => self.next_name = text(fields),
            NAMED_NODE => _ = self.named.insert(std::mem::take(&mut self.next_name), fields.to_vec()),
            KIND => {}
            _ => self.metadata.push(Metadata::Other),
        }
        Some(())
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        self.types.get(id.0).unwrap_or(&Type::Other)
    }

    /// What a value of this type takes in a structured buffer.
    pub fn bytes_of(&self, id: TypeId) -> u32 {
        self.extents.get(id.0).map_or(0, |extent| extent.bytes)
    }

    /// The nodes of the list `!name`.
    pub fn list(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        self.named.get(name).into_iter().flatten().map(|&index| self.node(index))
    }

    /// The first of them.
    pub fn first(&self, name: &str) -> Node<'_> {
        self.list(name).next().unwrap_or(Node { module: self, metadata: None })
    }

    /// The compiler that wrote the module.
    pub fn creator(&self) -> Option<String> {
        self.first("llvm.ident").at(0).text().map(str::to_owned)
    }

    fn node(&self, index: u64) -> Node<'_> {
        Node { module: self, metadata: self.metadata.get(index as usize) }
    }
}

fn text(fields: &[u64]) -> String {
    String::from_utf8_lossy(&fields.iter().map(|&field| field as u8).collect::<Vec<_>>()).into_owned()
}

/// A piece of metadata. One that is null or missing has no operands, and counts as zero.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    module: &'a Module,
    metadata: Option<&'a Metadata>,
}

impl<'a> Node<'a> {
    pub fn exists(self) -> bool {
        self.metadata.is_some()
    }

    fn slots(self) -> &'a [u64] {
        match self.metadata {
            Some(Metadata::Tuple(slots)) => slots,
            _ => &[],
        }
    }

    pub fn at(self, index: usize) -> Self {
        self.module.node(self.slots().get(index).map_or(u64::MAX, |slot| slot.wrapping_sub(1)))
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.slots().len()).map(move |index| self.at(index))
    }

    /// The operands two at a time, after the first `skipped`.
    pub fn pairs(self, skipped: usize) -> impl Iterator<Item = (Self, Self)> {
        (skipped + 1..self.slots().len()).step_by(2).map(move |second| (self.at(second - 1), self.at(second)))
    }

    /// The value of `tag` in a list of tags and values.
    pub fn tagged(self, tag: u32) -> Self {
        // DXIL defines some two dozen tags, and lists are searched often.
        const MOST_TAGS: usize = 32;
        let found = self.pairs(0).take(MOST_TAGS).find(|(own, _)| own.number() == tag);
        found.map_or(Self { metadata: None, ..self }, |(_, value)| value)
    }

    pub fn long_number(self) -> u64 {
        match self.metadata {
            Some(&Metadata::Value(_, value)) => self.module.values.get(value).copied().flatten().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn number(self) -> u32 {
        self.long_number() as u32
    }

    pub fn text(self) -> Option<&'a str> {
        match self.metadata {
            Some(Metadata::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// The type of a value.
    pub fn ty(self) -> Option<TypeId> {
        match self.metadata {
            Some(&Metadata::Value(ty, _)) => Some(ty),
            _ => None,
        }
    }
}
