//! How debug information measures a type: in scalars, and in bits.
//!
//! A variable has no layout of its own, so it is given C's, with a matrix as its rows. A resource counts as one scalar.

use crate::{Type, TypeId, Types};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// The size of a type. The numbers saturate.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub scalars: u32,
    pub bits: u32,
    pub alignment: u32,
}

/// Where a component, row, element or member starts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    pub scalar: u32,
    pub bit: u32,
}

/// Remembers what it has measured.
#[derive(Debug, Clone, Default)]
pub struct Extents {
    known: SecondaryMap<TypeId, Option<Extent>>,
    members: FxHashMap<TypeId, Vec<Position>>,
}

fn aligned(bits: u32, alignment: u32) -> u32 {
    bits.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Extents {
    pub fn of(&mut self, types: &Types, ty: TypeId) -> Extent {
        if let Some(extent) = self.known[ty] {
            return extent;
        }
        let extent = match types[ty] {
            Type::Void => Extent { scalars: 0, bits: 0, alignment: 8 },
            Type::Scalar(scalar) => Extent { scalars: 1, bits: scalar.bits(), alignment: scalar.bits() },
            Type::Pointer(_) | Type::Resource(_) => Extent { scalars: 1, bits: 32, alignment: 32 },
            Type::Vector(..) | Type::Matrix { .. } | Type::Array(..) => {
                let element = self.of(types, types.element(ty, 0));
                let count = types.element_count(ty).unwrap_or(0);
                let scalars = element.scalars.saturating_mul(count);
                Extent { scalars, bits: element.bits.saturating_mul(count), alignment: element.alignment }
            }
            Type::Struct(_) => self.of_struct(types, ty),
        };
        self.known[ty] = Some(extent);
        extent
    }

    fn of_struct(&mut self, types: &Types, ty: TypeId) -> Extent {
        let mut whole = Extent { scalars: 0, bits: 0, alignment: 8 };
        let mut positions = Vec::new();
        for member in types.members(ty) {
            let extent = self.of(types, member.ty);
            let bit = aligned(whole.bits, extent.alignment);
            positions.push(Position { scalar: whole.scalars, bit });
            whole.scalars = whole.scalars.saturating_add(extent.scalars);
            whole.bits = bit.saturating_add(extent.bits);
            whole.alignment = whole.alignment.max(extent.alignment);
        }
        self.members.insert(ty, positions);
        Extent { bits: aligned(whole.bits, whole.alignment), ..whole }
    }

    pub fn scalars(&mut self, types: &Types, ty: TypeId) -> u32 {
        self.of(types, ty).scalars
    }

    pub fn position(&mut self, types: &Types, aggregate: TypeId, index: u32) -> Position {
        if let Type::Struct(_) = types[aggregate] {
            self.of(types, aggregate);
            return self.members[&aggregate][index as usize];
        }
        let element = self.of(types, types.element(aggregate, 0));
        Position { scalar: element.scalars.saturating_mul(index), bit: element.bits.saturating_mul(index) }
    }

    /// The index of the component, row, element or member that has one of an aggregate's scalars.
    pub fn index_of(&mut self, types: &Types, aggregate: TypeId, scalar: u32) -> u32 {
        if let Type::Struct(_) = types[aggregate] {
            self.of(types, aggregate);
            return self.members[&aggregate].partition_point(|member| member.scalar <= scalar) as u32 - 1;
        }
        scalar / self.scalars(types, types.element(aggregate, 0))
    }

    /// The type of one of the scalars of `ty`, and the bit at which it starts.
    pub fn scalar_at(&mut self, types: &Types, mut ty: TypeId, mut scalar: u32) -> (TypeId, u32) {
        let mut bit = 0_u32;
        while types.element_count(ty).is_some() {
            let index = self.index_of(types, ty, scalar);
            let position = self.position(types, ty, index);
            scalar -= position.scalar;
            bit = bit.saturating_add(position.bit);
            ty = types.element(ty, index);
        }
        (ty, bit)
    }
}
