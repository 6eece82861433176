//! Casts and constructors: building a value of one shape from the scalars of others.

use super::Emitter;
use crate::types::{Slot, TypeMap};
use hlslc_ir::{Type, TypeId, Value, Values};
use smallvec::SmallVec;

pub struct Reshape<'a, 'm> {
    emit: &'a mut Emitter<'m>,
    types: &'a TypeMap<'a>,
    /// What is left to take, with the next last. A value is split only when it cannot be taken whole.
    pending: SmallVec<[Value; 16]>,
    /// Stands for every scalar once nothing is pending.
    filler: Option<Value>,
}

impl<'a, 'm> Reshape<'a, 'm> {
    pub fn new(emit: &'a mut Emitter<'m>, types: &'a TypeMap<'a>) -> Self {
        Self { emit, types, pending: SmallVec::new(), filler: None }
    }

    pub fn cast(mut self, value: Value, ty: TypeId) -> Value {
        let from = self.emit.type_of(value);
        match (self.emit.module.types[from], self.emit.module.types[ty]) {
            _ if from == ty => value,
            // Handles that differ only in matrix order or normalisation stay what they were declared as.
            (Type::Resource(_), Type::Resource(_)) => value,
            (_, Type::Void) => Value::ABSENT,
            (Type::Scalar(_), Type::Scalar(scalar)) => self.emit.convert(value, scalar),
            (Type::Scalar(_) | Type::Matrix { rows: 1, columns: 1, .. }, _) => {
                self.filler = Some(self.emit.parts(value)[0]);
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
            _ => self.construct(&[value], ty),
        }
    }

    pub fn construct(mut self, operands: &[Value], ty: TypeId) -> Value {
        self.pending.extend(operands.iter().rev().copied());
        self.build(ty)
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
            } else if depth(shape) <= depth(wanted) {
                return None;
            }
            self.pending.pop();
            let parts = self.split(next);
            self.pending.extend(parts.into_iter().rev());
        }
        match (self.filler?, wanted) {
            (filler, _) if self.emit.bits(filler) == Some(0) => Some(self.emit.module.zero(ty)),
            (filler, Type::Scalar(scalar)) => Some(self.emit.convert(filler, scalar)),
            _ => None,
        }
    }

    fn split(&mut self, value: Value) -> Values {
        let members = self.emit.parts(value);
        let Some(slots) = self.types.slots(self.emit.type_of(value)) else { return members };
        let field = |slot: &Slot| match slot.bits {
            None => Some(members[slot.member as usize]),
            Some(bits) => (!slot.is_padding).then(|| self.emit.read_bits(members[slot.member as usize], bits)),
        };
        slots.iter().filter_map(field).collect()
    }

    fn build_bit_fields(&mut self, ty: TypeId, slots: &[Slot]) -> Values {
        let mut members = Values::new();
        for slot in slots.iter().filter(|slot| slot.bits.is_none_or(|bits| bits.width > 0)) {
            let member_type = self.emit.module.types.element(ty, slot.member);
            let member = match slot.bits {
                None => self.build(member_type),
                Some(bits) => {
                    let earlier = if bits.shift > 0 { members.pop() } else { None };
                    let unit = earlier.unwrap_or_else(|| self.emit.module.zero(member_type));
                    let ty = TypeId::scalar(bits.scalar);
                    let value = if slot.is_padding { self.emit.module.zero(ty) } else { self.build(ty) };
                    self.emit.write_bits(unit, bits, value)
                }
            };
            members.push(member);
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
fn depth(ty: Type) -> u32 {
    match ty {
        Type::Void | Type::Scalar(_) | Type::Pointer(_) | Type::Resource(_) => 0,
        Type::Vector(..) => 1,
        Type::Matrix { .. } => 2,
        Type::Array(..) | Type::Struct(_) => 3,
    }
}
