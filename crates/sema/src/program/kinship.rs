//! How types are related: by bases, by nameless members, and by the lengths of arrays.

use super::{Field, StructId, Type, TypeId, Types};

impl Types {
    /// The struct that `id` derives from directly.
    pub(crate) fn base_of(&self, id: StructId) -> Option<StructId> {
        match self.structs[id].fields.first().filter(|field| field.is_base).map(|field| self[field.ty]) {
            Some(Type::Struct(base)) => Some(base),
            _ => None,
        }
    }

    pub(crate) fn depth_of_base(&self, derived: StructId, base: StructId) -> Option<u64> {
        std::iter::successors(Some(derived), |&id| self.base_of(id)).position(|id| id == base).map(|at| at as u64)
    }

    /// The field of `outer` that leads to `inner`, if that is a base or a nameless member of it at any depth.
    pub(crate) fn way_into(&self, outer: TypeId, inner: TypeId) -> Option<(u32, TypeId)> {
        let Type::Struct(id) = self[outer] else { return None };
        let is_open = |field: &Field| field.is_base || field.name == Default::default();
        let mut fields = (0..).zip(&self.structs[id].fields);
        fields
            .find(|(_, field)| is_open(field) && self.has_members_of(field.ty, inner))
            .map(|(at, field)| (at, field.ty))
    }

    pub(crate) fn has_members_of(&self, outer: TypeId, inner: TypeId) -> bool {
        outer == inner || self.way_into(outer, inner).is_some()
    }

    /// Whether these are arrays of one element, of which just one has a length.
    pub(crate) fn fills_length(&self, given: TypeId, open: TypeId) -> bool {
        matches!((self[given], self[open]), (Type::Array(element, length), Type::Array(other, other_length)) if element == other && length.is_some() != other_length.is_some())
    }

    pub(crate) fn derives_from(&self, derived: TypeId, base: TypeId) -> bool {
        matches!((self[derived], self[base]), (Type::Struct(derived), Type::Struct(base)) if self.depth_of_base(derived, base).is_some())
    }
}
