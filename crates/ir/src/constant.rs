//! Interned constants. Equal constants have equal ids.

use crate::{GlobalId, Scalar, TypeId, Value};
use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashTable;
use hlslc_source::Symbol;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ConstantId(u32);
entity_impl!(ConstantId, "constant");

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An optional operand that is not given.
    Absent,
    /// Any value will do, because nothing depends on it.
    Undefined,
    /// What a variable holds until it is assigned. It reads as zero, but an output that gets it counts as unwritten.
    Unset,
    /// The value's bits, zero-extended from [`Scalar::bits`]. A bool is 0 or 1.
    Scalar(u64),
    /// One constant for each component, row, element or member.
    Composite(Box<[Value]>),
    /// An array or struct whose every scalar is zero.
    Zero,
    /// A pointer to a global.
    Address(GlobalId),
    Text(Symbol),
}

#[derive(Debug, Clone)]
pub struct Constants {
    entries: PrimaryMap<ConstantId, (TypeId, Constant)>,
    ids: HashTable<ConstantId>,
    /// The small `u32` constants that have been made, or [`Value::ABSENT`]. Most indices are these.
    small: [Value; 64],
}

impl Default for Constants {
    fn default() -> Self {
        let mut constants = Self {
            entries: PrimaryMap::with_capacity(64),
            ids: HashTable::with_capacity(64),
            small: [Value::ABSENT; 64],
        };
        constants.intern(TypeId::VOID, Constant::Absent);
        constants
    }
}

impl Constants {
    pub fn intern(&mut self, ty: TypeId, constant: Constant) -> Value {
        let entry = (ty, constant);
        let hash = FxBuildHasher.hash_one(&entry);
        if let Some(&id) = self.ids.find(hash, |&id| self.entries[id] == entry) {
            return id.into();
        }
        let id = self.entries.push(entry);
        self.ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(&self.entries[id]));
        id.into()
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.intern(TypeId::scalar(scalar), Constant::Scalar(bits))
    }

    #[inline]
    pub fn u32(&mut self, value: u32) -> Value {
        if let Some(known) = self.small.get(value as usize).and_then(|slot| slot.present()) {
            return known;
        }
        let constant = self.scalar(Scalar::U32, value.into());
        if let Some(slot) = self.small.get_mut(value as usize) {
            *slot = constant;
        }
        constant
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.scalar(Scalar::Bool, value.into())
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    #[inline]
    pub fn type_of(&self, id: ConstantId) -> TypeId {
        self.entries[id].0
    }

    /// What `value` is, if it is a constant.
    #[inline]
    pub fn get(&self, value: Value) -> Option<&Constant> {
        value.as_constant().map(|id| &self[id])
    }

    /// Whether `value` is a constant that is numbers through and through.
    pub fn is_data(&self, value: Value) -> bool {
        matches!(self.get(value), Some(Constant::Scalar(_) | Constant::Composite(_) | Constant::Zero))
    }

    /// The bits of `value`, if it is a scalar constant.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.get(value)? {
            &Constant::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    /// One more than the highest id, for sizing side tables.
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

impl std::ops::Index<ConstantId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstantId) -> &Constant {
        &self.entries[id].1
    }
}
