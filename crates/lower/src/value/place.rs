//! What an expression names, before it is read or written.

use super::{Emitter, Scatter};
use crate::types::BitField;
use hlslc_ir::{Op, Type, TypeId, Value, Values};
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Debug, Clone)]
pub enum Place {
    /// Something that never changes.
    Value(Value),
    Pointer(Value),
    /// With the indices of the enclosing arrays.
    Scattered(Rc<Scatter>, Values),
    Texel(Texel),
    /// Several components of a vector or (numbered `4 * row + column`) a matrix.
    Components(Box<Place>, SmallVec<[u32; 4]>),
    /// A part of something that is read and written only as a whole.
    Part(Box<Place>, Value),
    Bits(Box<Place>, BitField),
}

#[derive(Debug, Clone, Copy)]
pub struct Texel {
    pub resource: Value,
    pub position: Value,
    pub level: Value,
    pub sample: Value,
    pub ty: TypeId,
}

impl Texel {
    /// A pointer for an atomic.
    pub fn pointer(self, emit: &mut Emitter) -> Value {
        let pointer = emit.module.types.pointer(self.ty);
        emit.emit(Op::TexelAt, pointer, &[self.resource, self.position, self.sample])
    }
}

impl Place {
    pub fn ty(&self, emit: &mut Emitter) -> TypeId {
        match self {
            &Self::Value(value) => emit.type_of(value),
            &Self::Pointer(pointer) => emit.pointee(pointer),
            Self::Scattered(scatter, _) => scatter.ty(),
            Self::Texel(texel) => texel.ty,
            Self::Components(base, components) => {
                let base = base.ty(emit);
                let scalar = emit.module.types.scalar_of(base).expect("components are of something numeric");
                emit.module.types.vector(scalar, components.len() as u32)
            }
            Self::Part(base, index) => {
                let base = base.ty(emit);
                emit.module.types.element(base, emit.bits(*index).unwrap_or(0) as u32)
            }
            Self::Bits(_, field) => TypeId::scalar(field.scalar),
        }
    }

    /// A component, row, element or member.
    pub fn element(self, emit: &mut Emitter, index: Value) -> Self {
        let narrowed = match &self {
            &Self::Value(value) => Some(Self::Value(emit.element(value, index))),
            &Self::Pointer(pointer) => Some(Self::Pointer(emit.access(pointer, index))),
            Self::Scattered(scatter, indices) => scatter.element(emit, indices.clone(), index),
            Self::Components(base, components) => {
                let component = emit.bits(index).and_then(|index| components.get(index as usize));
                component.map(|&component| base.clone().component(emit, component))
            }
            Self::Texel(_) | Self::Part(..) | Self::Bits(..) => None,
        };
        narrowed.unwrap_or_else(|| Self::Part(Box::new(self), index))
    }

    pub fn member(self, emit: &mut Emitter, index: u32) -> Self {
        if let Self::Value(value) = self {
            return Self::Value(emit.extract(value, index));
        }
        let index = emit.u32(index);
        self.element(emit, index)
    }

    fn component(self, emit: &mut Emitter, component: u32) -> Self {
        let ty = self.ty(emit);
        match emit.module.types[ty] {
            Type::Matrix { .. } => self.member(emit, component / 4).component(emit, component % 4),
            Type::Vector(..) => self.member(emit, component),
            _ => self,
        }
    }

    pub fn swizzle(self, emit: &mut Emitter, components: SmallVec<[u32; 4]>) -> Self {
        let ty = self.ty(emit);
        let is_whole =
            matches!(emit.module.types[ty], Type::Vector(_, length) if components.iter().copied().eq(0..length.into()));
        match (self, components.as_slice()) {
            (Self::Value(value), _) => Self::Value(emit.swizzle(value, &components)),
            (place, _) if is_whole => place,
            (place, &[component]) => place.component(emit, component),
            (Self::Components(base, inner), _) => {
                Self::Components(base, components.iter().map(|&component| inner[component as usize]).collect())
            }
            (place, _) => Self::Components(Box::new(place), components),
        }
    }

    pub fn is_writable(&self) -> bool {
        match self {
            Self::Value(_) => false,
            Self::Pointer(_) | Self::Scattered(..) | Self::Texel(_) => true,
            Self::Components(base, _) | Self::Part(base, _) | Self::Bits(base, _) => base.is_writable(),
        }
    }

    pub fn load(&self, emit: &mut Emitter) -> Value {
        match self {
            &Self::Value(value) => value,
            &Self::Pointer(pointer) => emit.load(pointer),
            Self::Scattered(scatter, _) => {
                let Some(count) = emit.module.types.element_count(scatter.ty()) else {
                    return emit.undefined(scatter.ty());
                };
                let parts: Values = (0..count).map(|index| self.clone().member(emit, index).load(emit)).collect();
                emit.construct(scatter.ty(), &parts)
            }
            &Self::Texel(Texel { resource, position, level, sample, ty }) => {
                emit.emit(Op::TexelLoad, ty, &[resource, position, level, sample, Value::ABSENT])
            }
            Self::Components(base, components) => {
                let whole = base.load(emit);
                emit.swizzle(whole, components)
            }
            Self::Part(base, index) => {
                let whole = base.load(emit);
                emit.element(whole, *index)
            }
            Self::Bits(base, field) => {
                let unit = base.load(emit);
                emit.read_bits(unit, *field)
            }
        }
    }

    /// Writes no more of memory than the place covers, since other threads may own the rest.
    pub fn store(&self, emit: &mut Emitter, value: Value) {
        match self {
            Self::Value(_) => unreachable!("the place is writable"),
            &Self::Pointer(pointer) => emit.store(pointer, value),
            Self::Components(base, components) if !matches!(**base, Self::Pointer(_)) => {
                base.update(emit, |emit, copy| Self::Components(Box::new(copy), components.clone()).store(emit, value));
            }
            Self::Scattered(..) | Self::Components(..) => {
                for (index, part) in (0..).zip(emit.parts(value)) {
                    self.clone().member(emit, index).store(emit, part);
                }
            }
            &Self::Texel(Texel { resource, position, sample, .. }) => {
                emit.emit(Op::TexelStore, TypeId::VOID, &[resource, position, sample, value]);
            }
            Self::Part(base, index) => base.update(emit, |emit, copy| copy.element(emit, *index).store(emit, value)),
            Self::Bits(base, field) => {
                let unit = base.load(emit);
                let unit = emit.write_bits(unit, *field, value);
                base.store(emit, unit);
            }
        }
    }

    /// A pointer to what an entry point's parameter is bound to.
    pub fn stage_pointer(&self, emit: &mut Emitter) -> Value {
        match self {
            &Self::Pointer(pointer) => pointer,
            Self::Scattered(scatter, _) => scatter.pointer(emit, None),
            _ => {
                let value = self.load(emit);
                emit.spill(value)
            }
        }
    }

    /// Changes a copy, and writes it back.
    fn update(&self, emit: &mut Emitter, change: impl FnOnce(&mut Emitter, Self)) {
        let old = self.load(emit);
        let copy = emit.spill(old);
        change(emit, Self::Pointer(copy));
        let new = emit.load(copy);
        self.store(emit, new);
    }
}
