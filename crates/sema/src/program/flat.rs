//! Types seen as flat runs of scalars and resources, as casts and initialiser lists see them.

use super::{Form, Object, Type, TypeId, Types, Word};
use hlslc_ir::{Shape, Target};
use smallvec::{SmallVec, smallvec};

impl Object {
    /// Whether a shader makes such objects itself, rather than being given them.
    pub fn is_local(self) -> bool {
        self.kind.shape().is_local()
    }

    /// Whether this is a `ConstantBuffer` or `TextureBuffer`, which stands for the struct in it.
    pub fn is_block(self) -> bool {
        matches!(self.kind.shape(), Shape::ConstantBuffer | Shape::TextureBuffer)
    }
}

impl Types {
    /// How many scalars and resources `ty` holds. An array without a length counts as one element.
    pub fn flat_count(&self, ty: TypeId) -> u64 {
        match self[ty] {
            Type::Void => 0,
            Type::Numeric(_, form) => form.count().into(),
            Type::Array(element, length) => self.flat_count(element).saturating_mul(length.unwrap_or(1).into()),
            Type::Struct(id) => self.structs[id].flat_count,
            Type::Error | Type::Enum(_) | Type::Object(_) | Type::Text | Type::HeapElement { .. } => 1,
            Type::Pointer { .. } | Type::Spirv(_) | Type::SpirvConstant { .. } => 1,
        }
    }

    /// How many structs and arrays are nested in one another.
    pub(crate) fn depth(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Array(element, _) => 1 + self.depth(element),
            Type::Struct(id) => self.structs[id].depth,
            _ => 0,
        }
    }

    /// Whether `ty` holds only what can lie in memory.
    pub fn is_data(&self, ty: TypeId) -> bool {
        match self[self.innermost(ty)] {
            Type::Error | Type::Numeric(..) | Type::Enum(_) | Type::Pointer { .. } => true,
            Type::Spirv(id) => self.spirv[id].layout.is_some(),
            Type::SpirvConstant { .. } => false,
            Type::Struct(id) => self.structs[id].is_data,
            Type::Void | Type::Array(..) | Type::Object(_) | Type::Text | Type::HeapElement { .. } => false,
        }
    }

    /// Whether `ty` is or has an object for which `is_wanted` holds.
    pub(crate) fn holds_object(&self, ty: TypeId, is_wanted: fn(Object) -> bool) -> bool {
        match self[self.innermost(ty)] {
            Type::Object(object) => is_wanted(object),
            Type::Struct(id) if !self.structs[id].is_data => {
                self.structs[id].fields.iter().any(|field| self.holds_object(field.ty, is_wanted))
            }
            _ => false,
        }
    }

    /// The types of the scalars and resources in `ty`, in order.
    pub fn leaves(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        let mut pending: SmallVec<[(TypeId, u32); 8]> = smallvec![(ty, 1)];
        std::iter::from_fn(move || {
            loop {
                let (ty, repeats) = pending.pop()?;
                if self.flat_count(ty) == 0 {
                    continue;
                }
                if repeats > 1 {
                    pending.push((ty, repeats - 1));
                }
                match self[ty] {
                    Type::Numeric(kind, form) if ty != TypeId::scalar(kind) => {
                        pending.push((TypeId::scalar(kind), form.count()));
                    }
                    Type::Array(element, length) => pending.push((element, length.unwrap_or(1))),
                    Type::Struct(id) => {
                        let fields = self.structs[id].fields.iter().rev();
                        pending.extend(fields.filter(|field| !field.is_padding()).map(|field| (field.ty, 1)));
                    }
                    _ => return Some(ty),
                }
            }
        })
    }

    /// The size and alignment in bytes that `sizeof` reports: each scalar is aligned to its own size.
    pub(crate) fn natural_layout(&self, ty: TypeId) -> Option<(u64, u64)> {
        if let Some((kind, form)) = self.as_numeric(ty) {
            let alignment = match self[ty] {
                Type::Enum(id) => self.enums[id].declared_bytes,
                _ => u64::from(kind.ir().bits() / 8),
            };
            // As in DXC, a lone scalar of a minimum precision counts two bytes, though it takes four in a buffer.
            let size = if form == Form::Scalar && kind.ir().is_min_precision() { 2 } else { alignment };
            return (!kind.is_literal()).then_some((size * u64::from(form.count()), alignment));
        }
        match self[ty] {
            Type::Array(element, Some(length)) => {
                self.natural_layout(element).map(|(size, alignment)| (size * u64::from(length), alignment))
            }
            Type::Struct(id) => self.structs[id].natural_layout,
            Type::Pointer { .. } => Some((8, 8)),
            Type::Spirv(id) => self.spirv[id].layout.map(|(size, alignment)| (size.into(), alignment.max(1).into())),
            _ => None,
        }
    }

    /// Fills in what a struct's fields add up to.
    pub(crate) fn close_struct(&mut self, id: super::StructId, target: Target) {
        if self.structs[id].fields.iter().any(|field| field.bit_width.is_some()) {
            let words: Vec<_> = self.words(&self.structs[id].fields, target).collect();
            for (field, word) in self.structs[id].fields.iter_mut().zip(words) {
                field.word = word;
            }
        }
        let fields = &self.structs[id].fields;
        let counted = fields.iter().filter(|field| !field.is_padding());
        let flat_count = counted.fold(0u64, |sum, field| sum.saturating_add(self.flat_count(field.ty)));
        let is_data = fields.iter().all(|field| self.is_data(field.ty));
        // As in DXC, `sizeof` counts Direct3D's words on both targets.
        let mut words = self.words(fields, Target::Dxil).zip(fields).filter(|&(word, _)| word == Word::Own);
        let natural_layout = words.try_fold((0u64, 1), |(end, alignment), (_, field)| {
            let (size, own) = self.natural_layout(field.ty)?;
            Some((end.next_multiple_of(own) + size, own.max(alignment)))
        });
        drop(words);
        let depth = 1 + fields.iter().map(|field| self.depth(field.ty)).max().unwrap_or(0);
        let structure = &mut self.structs[id];
        structure.depth = depth;
        structure.natural_layout = natural_layout.map(|(end, alignment)| (end.next_multiple_of(alignment), alignment));
        (structure.flat_count, structure.is_data, structure.is_complete) = (flat_count, is_data, true);
    }
}
