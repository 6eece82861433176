//! DXIL has no aggregates in registers, so an IR value is a list of scalars: its parts in order, a matrix by rows.
//!
//! A vector of more than four components counts as one scalar. Only shader model 6.9 has such vectors, and its
//! operations take them whole.

use hlslc_ir::{Shape, Type, TypeId, Types};

/// How many scalars and handles a value of type `ty` has.
pub fn scalar_count(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Scalar(_) | Type::Vector(_, 5..) | Type::Resource(_) => 1,
        Type::Vector(_, length) => length.into(),
        Type::Matrix { rows, columns, .. } => u32::from(rows) * u32::from(columns),
        Type::Array(element, length) => scalar_count(types, element).saturating_mul(length.unwrap_or(0)),
        Type::Struct(id) => types.structs[id].members.iter().map(|member| scalar_count(types, member.ty)).sum(),
        Type::Void | Type::Pointer(_) => 0,
    }
}

/// How many scalars come before an aggregate's element.
pub fn scalars_before(types: &Types, aggregate: TypeId, index: u32) -> u32 {
    match types[aggregate] {
        Type::Struct(_) => (0..index).map(|member| scalar_count(types, types.element(aggregate, member))).sum(),
        _ => index * scalar_count(types, types.element(aggregate, 0)),
    }
}

/// Whether `ty` is, holds or points to an object whose shape `is_wanted`.
pub fn contains(types: &Types, ty: TypeId, is_wanted: fn(Shape) -> bool) -> bool {
    match types[ty] {
        Type::Resource(resource) => is_wanted(resource.kind.shape()),
        Type::Array(inner, _) | Type::Pointer(inner) => contains(types, inner, is_wanted),
        Type::Struct(id) => types.structs[id].members.iter().any(|member| contains(types, member.ty, is_wanted)),
        _ => false,
    }
}
