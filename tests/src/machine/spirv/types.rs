//! SPIR-V's types and decorations, and where the scalars of a value lie in memory.

use rustc_hash::FxHashMap;
use spirv::{Decoration, StorageClass};

use crate::machine::memory::CELL;
use crate::machine::value::{POINTER, Scalar};

pub type Id = u32;

#[derive(Clone)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Id, u32),
    /// Of columns.
    Matrix(Id, u32),
    /// Without a length it is as long as its buffer.
    Array(Id, Option<u32>),
    Struct(Vec<Id>),
    Pointer(StorageClass, Id),
    /// An image, a sampler or an acceleration structure.
    Resource,
    SampledImage,
    RayQuery,
}

/// How a value lies in memory, beyond what its type says.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Whether decorations give offsets and strides. Otherwise each scalar takes a cell.
    pub is_explicit: bool,
    matrix_stride: u32,
    is_row_major: bool,
}

impl Layout {
    pub fn of(class: StorageClass) -> Self {
        use StorageClass::*;
        let is_explicit = matches!(class, Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer);
        Self { is_explicit, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Types {
    pub by_id: FxHashMap<Id, Type>,
    /// By id, member and decoration: the first literal, or zero.
    pub decorations: FxHashMap<(Id, Option<u32>, u32), u32>,
}

impl Types {
    pub fn get(&self, ty: Id) -> &Type {
        self.by_id.get(&ty).unwrap_or(&Type::Void)
    }

    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, None, decoration as u32)).copied()
    }

    /// The scalars that a value of the type consists of.
    pub fn scalars(&self, ty: Id) -> Vec<Scalar> {
        match self.get(ty) {
            Type::Void => Vec::new(),
            Type::Scalar(scalar) => vec![*scalar],
            Type::Vector(element, length) | Type::Matrix(element, length) | Type::Array(element, Some(length)) => {
                self.scalars(*element).repeat(*length as usize)
            }
            Type::Array(element, None) => self.scalars(*element),
            Type::Struct(members) => members.iter().flat_map(|&member| self.scalars(member)).collect(),
            Type::Pointer(..) | Type::Resource => vec![POINTER],
            Type::SampledImage => vec![POINTER; 2],
            Type::RayQuery => vec![Scalar::Double],
        }
    }

    /// How many scalars that is.
    pub fn size(&self, ty: Id) -> u32 {
        match self.get(ty) {
            Type::Vector(element, length) | Type::Matrix(element, length) | Type::Array(element, Some(length)) => {
                self.size(*element) * length
            }
            Type::Struct(members) => members.iter().map(|&member| self.size(member)).sum(),
            Type::Scalar(_) => 1,
            _ => self.scalars(ty).len() as u32,
        }
    }

    /// The type and the first scalar of the part that `indices` lead to.
    pub fn part(&self, mut ty: Id, indices: &[u32]) -> Option<(Id, usize)> {
        let mut offset = 0;
        for &index in indices {
            let (inner, start, _) = self.part_in_memory(ty, index, Layout::default())?;
            ty = inner;
            offset += start / CELL;
        }
        Some((ty, offset as usize))
    }

    /// The type, offset and layout of a member or an element.
    pub fn part_in_memory(&self, ty: Id, index: u32, layout: Layout) -> Option<(Id, u32, Layout)> {
        let Type::Struct(members) = self.get(ty) else {
            let (element, stride, _) = self.elements(ty, layout)?;
            return Some((element, index * stride, layout));
        };
        let member = *members.get(index as usize)?;
        if !layout.is_explicit {
            let before: u32 = members[..index as usize].iter().map(|&earlier| self.size(earlier)).sum();
            return Some((member, before * CELL, layout));
        }
        let decoration = |decoration| self.decorations.get(&(ty, Some(index), decoration as u32)).copied();
        let matrix_stride = decoration(Decoration::MatrixStride).unwrap_or(0);
        let layout = Layout { matrix_stride, is_row_major: decoration(Decoration::RowMajor).is_some(), ..layout };
        Some((member, decoration(Decoration::Offset)?, layout))
    }

    /// The type, stride and number of the elements of a vector, a matrix or an array.
    pub fn elements(&self, ty: Id, layout: Layout) -> Option<(Id, u32, Option<u32>)> {
        let (element, length) = match *self.get(ty) {
            Type::Vector(element, length) | Type::Matrix(element, length) => (element, Some(length)),
            Type::Array(element, length) => (element, length),
            _ => return None,
        };
        let stride = match (self.get(ty), layout.is_row_major) {
            _ if !layout.is_explicit => self.size(element) * CELL,
            (Type::Array(..), _) => self.decoration(ty, Decoration::ArrayStride)?,
            (Type::Vector(..), true) | (Type::Matrix(..), false) => layout.matrix_stride,
            _ => self.scalars(element)[0].bytes(),
        };
        Some((element, stride, length))
    }

    /// The offset of each scalar.
    pub fn offsets(&self, ty: Id, layout: Layout) -> Option<Vec<u32>> {
        let count = match self.get(ty) {
            _ if !layout.is_explicit => return Some((0..self.size(ty)).map(|at| at * CELL).collect()),
            Type::Struct(members) => members.len() as u32,
            Type::Scalar(_) | Type::Pointer(..) => return Some(vec![0]),
            _ => self.elements(ty, layout)?.2?,
        };
        let mut offsets = Vec::new();
        for index in 0..count {
            let (part, start, layout) = self.part_in_memory(ty, index, layout)?;
            offsets.extend(self.offsets(part, layout)?.into_iter().map(|offset| start + offset));
        }
        Some(offsets)
    }
}
