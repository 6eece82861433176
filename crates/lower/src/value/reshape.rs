//! Casts and constructors: building a value of one shape from the scalars of others.
//!
//! A list of initialisers sees a bit-field as a scalar like any other. A cast sees the whole word that the field is in,
//! as in DXC: `(uint)color` gives all four fields of `struct { uint r : 8, g : 8, b : 8, a : 8; }`, and a cast back
//! sets them all. Only a cast from several plain scalars sets each field by itself.

use super::Emitter;
use crate::types::{Slot, TypeMap};
use hlslc_ir::{Op, Scalar, Type, TypeId, Types, Value, Values};
use smallvec::SmallVec;

pub struct Reshape<'a, 'm> {
    emit: &'a mut Emitter<'m>,
    types: &'a TypeMap<'a>,
    /// What is left to take, with the next last. A value is split only when it cannot be taken whole.
    pending: SmallVec<[Value; 16]>,
    /// Stands for every scalar once nothing is pending.
    filler: Option<Value>,
    /// Whether the scalar for a bit-field is its whole word.
    moves_words: bool,
}

impl<'a, 'm> Reshape<'a, 'm> {
    pub fn new(emit: &'a mut Emitter<'m>, types: &'a TypeMap<'a>) -> Self {
        Self { emit, types, pending: SmallVec::new(), filler: None, moves_words: false }
    }

    pub fn cast(mut self, value: Value, ty: TypeId) -> Value {
        let from = self.emit.type_of(value);
        match (self.emit.module.types[from], self.emit.module.types[ty]) {
            _ if from == ty => value,
            // Handles that differ only in matrix order or normalisation stay what they were declared as.
            (Type::Resource(_), Type::Resource(_)) => value,
            (_, Type::Void) => Value::ABSENT,
            (Type::Scalar(_), Type::Scalar(scalar)) => self.emit.convert(value, scalar),
            _ if let Some(converted) = self.convert_address(value, ty) => converted,
            (Type::Scalar(_) | Type::Matrix { rows: 1, columns: 1, .. }, _) => {
                self.filler = Some(self.emit.parts(value)[0]);
                self.moves_words = true;
                self.build(ty)
            }
            (Type::Vector(_, longer), Type::Vector(scalar, length @ ..=4)) if length <= longer => {
                let kept = self.emit.swizzle(value, &[0, 1, 2, 3][..length.into()]);
                self.emit.convert(kept, scalar)
            }
            (Type::Matrix { rows: high, columns: wide, .. }, Type::Matrix { rows, columns, .. })
                if rows <= high && columns <= wide =>
            {
                let row_type = self.emit.module.types.element(ty, 0);
                let row = |index| {
                    let row = self.emit.extract(value, index);
                    Reshape::new(self.emit, self.types).cast(row, row_type)
                };
                let rows: Values = (0..rows.into()).map(row).collect();
                self.emit.construct(ty, &rows)
            }
            _ => {
                self.moves_words = self.has_bit_fields(from);
                self.construct(&[value], ty)
            }
        }
    }

    pub fn construct(mut self, operands: &[Value], ty: TypeId) -> Value {
        self.pending.extend(operands.iter().rev().copied());
        self.build(ty)
    }

    /// A conversion between two `vk::BufferPointer`s, or between one and a scalar.
    fn convert_address(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let types = &self.emit.module.types;
        let from = self.emit.type_of(value);
        let is_address = |ty| types.address_target(ty).is_some();
        match (types[from], types[ty]) {
            _ if is_address(from) && is_address(ty) => Some(self.emit.emit(Op::CastAddress, ty, &[value])),
            (Type::Scalar(_), _) if is_address(ty) => {
                let number = self.emit.convert(value, Scalar::U64);
                Some(self.emit.emit(Op::CastAddress, ty, &[number]))
            }
            (_, Type::Scalar(scalar)) if is_address(from) => {
                let number = self.emit.emit(Op::CastAddress, TypeId::scalar(Scalar::U64), &[value]);
                Some(self.emit.convert(number, scalar))
            }
            _ => None,
        }
    }

    fn has_bit_fields(&self, ty: TypeId) -> bool {
        let types = &self.emit.module.types;
        let structure = types.innermost(ty);
        self.types.slots(structure).is_some() || types.members(structure).iter().any(|it| self.has_bit_fields(it.ty))
    }

    fn build(&mut self, ty: TypeId) -> Value {
        if let Some(value) = self.take_whole(ty) {
            return value;
        }
        let Some(count) = self.emit.module.types.element_count(ty) else { return self.emit.undefined(ty) };
        let parts: Values = match (self.emit.module.types[ty], self.types.slots(ty)) {
            (_, Some(slots)) => self.build_bit_fields(ty, slots),
            (Type::Struct(_), None) => {
                (0..count).map(|index| self.build(self.emit.module.types.element(ty, index))).collect()
            }
            _ if self.pending.is_empty() => {
                Values::from_elem(self.build(self.emit.module.types.element(ty, 0)), count as usize)
            }
            _ => (0..count).map(|_| self.build(self.emit.module.types.element(ty, 0))).collect(),
        };
        self.emit.construct(ty, &parts)
    }

    /// The next value, if it has the shape of `ty` or can be split to give one that has.
    fn take_whole(&mut self, ty: TypeId) -> Option<Value> {
        let wanted = self.emit.module.types[ty];
        while let Some(&next) = self.pending.last() {
            let scalar = self.emit.module.types.scalar_of(ty);
            let shape = self.emit.shape(next);
            if shape == wanted || same_shape(shape, wanted) {
                self.pending.pop();
                return Some(scalar.map_or(next, |scalar| self.emit.convert(next, scalar)));
            }
            if let Some(converted) = self.convert_address(next, ty) {
                self.pending.pop();
                return Some(converted);
            }
            let types = &self.emit.module.types;
            if depth(types, self.emit.type_of(next)) <= depth(types, ty) {
                return None;
            }
            self.pending.pop();
            let parts = self.split(next);
            self.pending.extend(parts.into_iter().rev());
        }
        match (self.filler?, wanted) {
            (filler, _) if self.emit.bits(filler) == Some(0) => Some(self.emit.module.zero(ty)),
            (filler, Type::Scalar(scalar)) => Some(self.emit.convert(filler, scalar)),
            (filler, _) => self.convert_address(filler, ty),
        }
    }

    fn split(&mut self, value: Value) -> Values {
        let members = self.emit.parts(value);
        let Some(slots) = self.types.slots(self.emit.type_of(value)) else { return members };
        let field = |slot: &Slot| match slot.bits {
            Some(bits) if !self.moves_words => self.emit.read_bits(members[slot.member as usize], bits),
            _ => members[slot.member as usize],
        };
        slots.iter().filter(|slot| !slot.is_padding).map(field).collect()
    }

    fn build_bit_fields(&mut self, ty: TypeId, slots: &[Slot]) -> Values {
        let member_types: Vec<_> = self.emit.module.types.members(ty).iter().map(|member| member.ty).collect();
        let mut members: Values = member_types.into_iter().map(|ty| self.emit.module.zero(ty)).collect();
        for slot in slots.iter().filter(|slot| !slot.is_padding) {
            let member = &mut members[slot.member as usize];
            *member = match slot.bits {
                Some(bits) if !self.moves_words => {
                    let value = self.build(TypeId::scalar(bits.scalar));
                    self.emit.write_bits(*member, bits, value)
                }
                _ => self.build(self.emit.type_of(*member)),
            };
        }
        members
    }
}

fn same_shape(x: Type, y: Type) -> bool {
    match (x, y) {
        (Type::Scalar(_), Type::Scalar(_)) | (Type::Resource(_), Type::Resource(_)) => true,
        (Type::Vector(_, x), Type::Vector(_, y)) => x == y,
        (Type::Matrix { rows, columns, .. }, Type::Matrix { rows: high, columns: wide, .. }) => {
            (rows, columns) == (high, wide)
        }
        _ => false,
    }
}

/// A type can hold only types of a lesser depth, or arrays and structs each other.
fn depth(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Struct(_) if types.spirv(ty).is_some() => 0,
        Type::Void | Type::Scalar(_) | Type::Pointer(_) | Type::Resource(_) => 0,
        Type::Vector(..) => 1,
        Type::Matrix { .. } => 2,
        Type::Array(..) | Type::Struct(_) => 3,
    }
}
