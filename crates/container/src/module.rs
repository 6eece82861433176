//! A module that was read, as DXIL sees it: types with their places in memory, and metadata to walk through.

use hlslc_bitcode::reader::{self, Metadata, MetadataId, ValueId};
use hlslc_bitcode::{Bodies, Type, TypeId};
use rustc_hash::FxHashMap;

use crate::entry::stage;
use crate::{Malformed, Result};

/// Where a type lies in a structured buffer.
#[derive(Default)]
struct Extent {
    bytes: u32,
    alignment: u32,
    /// Of a struct's fields.
    offsets: Vec<u32>,
}

pub(crate) struct Module {
    pub llvm: reader::Module,
    /// Whether 16-bit types take 16 bits in memory, as with `-enable-16bit-types`.
    pub has_16_bit_types: bool,
    extents: FxHashMap<TypeId, Extent>,
}

impl Module {
    /// Skips the bodies of functions.
    pub fn parse(bitcode: &[u8]) -> Result<Self> {
        Self::read(bitcode, Bodies::Omitted)
    }

    pub fn read(bitcode: &[u8], bodies: Bodies) -> Result<Self> {
        let llvm = reader::Module::read(bitcode, bodies).ok_or(Malformed("the bitcode"))?;
        let has_16_bit_types = llvm.data_layout.contains("f16:16");
        let mut extents = FxHashMap::default();
        for (id, ty) in llvm.types.iter() {
            extents.insert(id, extent_of(ty, &extents, has_16_bit_types));
        }
        Ok(Self { llvm, has_16_bit_types, extents })
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        &self.llvm.types[id]
    }

    /// Empty for anything but a named struct.
    pub fn name_of(&self, id: TypeId) -> &str {
        match self.ty(id) {
            Type::Struct { name: Some(name), .. } => name,
            _ => "",
        }
    }

    /// What a value of this type takes in a structured buffer.
    pub fn bytes_of(&self, id: TypeId) -> u32 {
        self.extents[&id].bytes
    }

    /// The type of each field of a struct, with its offset in a structured buffer. Other types have none.
    pub fn fields_of(&self, id: TypeId) -> impl Iterator<Item = (TypeId, u32)> {
        self.ty(id).parts().iter().copied().zip(self.extents[&id].offsets.iter().copied())
    }

    /// The nodes of the list `!name`.
    pub fn list(&self, name: &str) -> impl Iterator<Item = Node<'_>> + use<'_> {
        self.llvm.named_metadata(name).iter().map(|&id| self.node(Some(id)))
    }

    /// The first of them.
    pub fn first(&self, name: &str) -> Node<'_> {
        self.list(name).next().unwrap_or(self.node(None))
    }

    /// The kind of shader; `None` if the module is not DXIL.
    pub fn stage(&self) -> Option<u32> {
        Some(match self.first("dx.shaderModel").at(0).text()? {
            "ps" => stage::PIXEL,
            "vs" => stage::VERTEX,
            "gs" => stage::GEOMETRY,
            "hs" => stage::HULL,
            "ds" => stage::DOMAIN,
            "cs" => stage::COMPUTE,
            "ms" => stage::MESH,
            "as" => stage::AMPLIFICATION,
            _ => stage::LIBRARY,
        })
    }

    /// The compiler that wrote the module.
    pub fn creator(&self) -> Option<String> {
        self.first("llvm.ident").at(0).text().map(str::to_owned)
    }

    fn node(&self, id: Option<MetadataId>) -> Node<'_> {
        Node { module: self, metadata: id.and_then(|id| self.llvm.metadata(id)) }
    }
}

/// `known` has the extents of the type's parts.
fn extent_of(ty: &Type, known: &FxHashMap<TypeId, Extent>, has_16_bit_types: bool) -> Extent {
    let align = |offset: u32, alignment| offset.checked_next_multiple_of(alignment).unwrap_or(offset);
    let scalar = |bytes| Extent { bytes, alignment: bytes, ..Extent::default() };
    match ty {
        Type::Half | Type::Int(16) if has_16_bit_types => scalar(2),
        Type::Double | Type::Int(64) => scalar(8),
        Type::Vector { element, length } | Type::Array { element, length } => {
            Extent { bytes: known[element].bytes.saturating_mul(*length), ..scalar(known[element].alignment) }
        }
        Type::Struct { fields, .. } => {
            let mut whole = Extent { alignment: 1, ..Extent::default() };
            for field in fields.iter().map(|field| &known[field]) {
                let offset = align(whole.bytes, field.alignment);
                whole.offsets.push(offset);
                whole.bytes = offset.saturating_add(field.bytes);
                whole.alignment = whole.alignment.max(field.alignment);
            }
            Extent { bytes: align(whole.bytes, whole.alignment), ..whole }
        }
        _ => scalar(4),
    }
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

    fn slots(self) -> &'a [Option<MetadataId>] {
        match self.metadata {
            Some(Metadata::Tuple { operands, .. }) => operands,
            _ => &[],
        }
    }

    pub fn at(self, index: usize) -> Self {
        self.module.node(self.slots().get(index).copied().flatten())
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

    fn value(self) -> Option<(TypeId, ValueId)> {
        match self.metadata {
            Some(&Metadata::Value(ty, value)) => Some((ty, value)),
            _ => None,
        }
    }

    pub fn long_number(self) -> u64 {
        self.value().and_then(|(_, value)| self.module.llvm.integer(value)).unwrap_or(0)
    }

    pub fn number(self) -> u32 {
        self.long_number() as u32
    }

    /// An element of an array of numbers.
    pub fn number_at(self, index: usize) -> Option<u32> {
        self.module.llvm.integer_at(self.value()?.1, index).map(|number| number as u32)
    }

    pub fn text(self) -> Option<&'a str> {
        match self.metadata {
            Some(Metadata::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// The type of a value.
    pub fn ty(self) -> Option<TypeId> {
        self.value().map(|(ty, _)| ty)
    }
}
