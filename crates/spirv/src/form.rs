//! The forms that one IR type takes in SPIR-V, where a layout is part of a type.
//!
//! An HLSL matrix is the transposed SPIR-V matrix, so that its rows are what SPIR-V indexes. A matrix of one
//! row or column is a vector, and any other of bools or integers is an array of vectors.

use crate::BufferLayout;
use hlslc_interface::layout::{Rules, lines};
use hlslc_ir::{MatrixOrder, Resource, Scalar, Shape, Type, TypeId, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub ty: TypeId,
    /// Absent in values and in memory that the application does not see.
    pub rules: Option<Rules>,
    pub order: MatrixOrder,
}

impl Form {
    pub fn plain(ty: TypeId) -> Self {
        Self { ty, rules: None, order: MatrixOrder::default() }
    }

    /// The form of a component, row, element or member.
    pub fn part(self, types: &Types, index: u32) -> Self {
        let order = match types[self.ty] {
            Type::Struct(id) => types.structs[id].members[index as usize].order,
            _ => self.order,
        };
        Self { ty: types.element(self.ty, index), rules: self.rules, order }
    }

    /// Whether this is a matrix that lies in memory as an array whose elements are not its rows, or as an
    /// array although its values are vectors. Only its single components can be loaded and stored.
    pub fn is_scattered(self, types: &Types) -> bool {
        let (Type::Matrix { scalar, rows, columns }, Some(rules)) = (types[self.ty], self.rules) else { return false };
        match lines(rows, columns, self.order) {
            (1, _) => false,
            (_, 1) => rules == Rules::ConstantRows,
            _ => !scalar.is_float() && self.order == MatrixOrder::ColumnMajor,
        }
    }

    /// Whether a value of this form differs from a plain one in more than decorations.
    pub fn needs_rebuilding(self, types: &Types) -> bool {
        match types[self.ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar == Scalar::Bool,
            Type::Matrix { scalar, .. } => scalar == Scalar::Bool || self.is_scattered(types),
            Type::Array(..) => self.part(types, 0).needs_rebuilding(types),
            Type::Struct(id) => {
                (0..types.structs[id].members.len() as u32).any(|index| self.part(types, index).needs_rebuilding(types))
            }
            _ => false,
        }
    }
}

/// Whether `ty` is a matrix whose only row SPIR-V takes for the whole, so that it has no index for it.
pub fn is_single_row(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Matrix { rows: 1, .. })
}

/// Whether `ty` becomes an `OpTypeMatrix`.
pub fn is_true_matrix(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Matrix { scalar, rows: 2.., columns: 2.. } if scalar.is_float())
}

/// What is left of `ty` without its array dimensions.
pub fn innermost(types: &Types, mut ty: TypeId) -> TypeId {
    while let Type::Array(element, _) = types[ty] {
        ty = element;
    }
    ty
}

/// The resource that `ty` is, or is an array of.
pub fn resource_in(types: &Types, ty: TypeId) -> Option<Resource> {
    match types[innermost(types, ty)] {
        Type::Resource(resource) => Some(resource),
        _ => None,
    }
}

/// The rules for the contents of a buffer.
pub fn rules_of(buffer: Resource, layout: BufferLayout) -> Rules {
    match buffer.kind.shape() {
        Shape::ConstantBuffer => layout.constant_buffers(),
        Shape::TextureBuffer => layout.texture_buffers(),
        _ => layout.storage_buffers(),
    }
}

/// The component type that an image gives and takes for texels of `element`: Vulkan has none below 32 bits.
pub fn sampled_scalar(types: &Types, element: TypeId) -> Scalar {
    match types.scalar_of(element).unwrap_or(Scalar::F32) {
        Scalar::Bool | Scalar::U16 => Scalar::U32,
        Scalar::I16 => Scalar::I32,
        Scalar::F16 => Scalar::F32,
        scalar => scalar,
    }
}
