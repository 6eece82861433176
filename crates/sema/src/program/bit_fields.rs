//! Which bit-fields share a word.
//!
//! Neighbours share one while they fit, lowest bits first. On Direct3D their types need only be of one size, and on
//! Vulkan of one sign too: `struct { uint a : 16; int b : 8; }` is one word there and two here. This is settled with
//! the declaration, because casts show it.

use super::{Field, Type, TypeId, Types};
use hlslc_ir::{Scalar, Target};

/// Where a field lies among the words of its struct. One that is not a bit-field has a word of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Word {
    #[default]
    Own,
    /// In the word of the field before it, from this bit on.
    Shared(u32),
    /// A bit-field of no width, which only ends a word.
    None,
}

impl Types {
    /// The word of each of `fields`.
    pub(super) fn words<'a>(&'a self, fields: &'a [Field], target: Target) -> impl Iterator<Item = Word> + 'a {
        // The type of the last word and how many of its bits are taken, if it holds bit-fields.
        let mut open: Option<(Scalar, u32)> = None;
        fields.iter().map(move |field| {
            let (Some(width), Some(scalar)) = (field.bit_width, self.word_type(field, target)) else {
                open = None;
                return Word::Own;
            };
            match open {
                _ if width == 0 && target == Target::Dxil => {
                    open = None;
                    Word::None
                }
                Some((word, taken)) if word == scalar && taken.saturating_add(width) <= scalar.bits() => {
                    open = Some((word, taken + width));
                    Word::Shared(taken)
                }
                _ => {
                    open = Some((scalar, width));
                    Word::Own
                }
            }
        })
    }

    /// For each field, whether it adds a word to the size of its struct on Vulkan. DXC counts that size apart from the
    /// offsets, and there lets only bit-fields of the very same type share a word. So an enum and an `int` lie in one
    /// word, and their struct is as large as if they took two.
    pub fn counted_words<'a>(&'a self, fields: &'a [Field]) -> impl Iterator<Item = bool> + 'a {
        let mut open = None;
        fields.iter().map(move |field| {
            let bits = self.as_numeric(field.ty).map_or(0, |(kind, _)| kind.ir().bits());
            let shared = open.zip(field.bit_width).and_then(|((ty, taken), width): ((TypeId, u32), u32)| {
                Some(taken.saturating_add(width)).filter(|&end| ty == field.ty && end <= bits)
            });
            open = shared.or(field.bit_width).map(|taken| (field.ty, taken));
            shared.is_none()
        })
    }

    /// The first named field that the two targets place differently.
    pub fn first_unportable(&self, fields: &[Field]) -> Option<usize> {
        let places = self.words(fields, Target::Spirv).zip(self.words(fields, Target::Dxil));
        places.zip(fields).position(|((vulkan, direct3d), field)| vulkan != direct3d && !field.is_padding())
    }

    /// Bit-fields can share a word if this is the same for them.
    fn word_type(&self, field: &Field, target: Target) -> Option<Scalar> {
        let scalar = self.as_numeric(field.ty)?.0.ir();
        let is_signed = target == Target::Spirv && (scalar.is_signed() || matches!(self[field.ty], Type::Enum(_)));
        Some(match (scalar.bits(), is_signed) {
            (16, true) => Scalar::I16,
            (16, false) => Scalar::U16,
            (64, true) => Scalar::I64,
            (64, false) => Scalar::U64,
            (_, true) => Scalar::I32,
            (_, false) => Scalar::U32,
        })
    }
}
