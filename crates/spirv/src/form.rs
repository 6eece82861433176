//! The forms that one IR type takes in SPIR-V, where a layout is part of a type.
//!
//! An HLSL matrix is the transposed SPIR-V matrix, so that its rows are what SPIR-V indexes. A matrix of one
//! row or column is a vector, and any other of bools or integers is an array of vectors.

pub use hlslc_interface::layout::Form;
use hlslc_interface::layout::Rules;
use hlslc_ir::{MatrixOrder, Resource, Scalar, Type, TypeId, Types};

/// Whether `form` is a matrix that lies in memory as an array whose elements are not its rows, or as an array although
/// its values are vectors. Only its single components can be loaded and stored.
pub fn is_scattered(types: &Types, form: Form) -> bool {
    let (Type::Matrix { scalar, rows, columns }, Some(rules)) = (types[form.ty], form.rules) else { return false };
    match form.order.lines(rows, columns) {
        (1, _) => false,
        (_, 1) => rules == Rules::ConstantRows,
        _ => !scalar.is_float() && form.order == MatrixOrder::ColumnMajor && !form.ignores_order(types),
    }
}

/// Whether a value of this form differs from a plain one in more than decorations.
pub fn needs_rebuilding(types: &Types, form: Form) -> bool {
    match types[form.ty] {
        Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar == Scalar::Bool,
        Type::Matrix { scalar, .. } => scalar == Scalar::Bool || form.lends_padding || is_scattered(types, form),
        Type::Array(..) => is_empty(types, form.ty) || needs_rebuilding(types, form.part(types, 0)),
        Type::Struct(_) if types.address_target(form.ty).is_some() => true,
        Type::Struct(id) => {
            (0..types.structs[id].members.len() as u32).any(|index| needs_rebuilding(types, form.part(types, index)))
        }
        _ => false,
    }
}

/// Whether `ty` is a struct with nothing in it, or an array of those. Its loads and stores are left out.
pub fn is_empty(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    matches!(types[ty], Type::Struct(_))
        && types.spirv(ty).is_none()
        && types.members(ty).iter().all(|member| is_empty(types, member.ty))
}

/// Whether `ty` is a matrix whose only row SPIR-V takes for the whole, so that it has no index for it.
pub fn is_single_row(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Matrix { rows: 1, .. })
}

/// Whether `form` becomes an `OpTypeMatrix`, or an array of those.
pub fn is_true_matrix(types: &Types, form: Form) -> bool {
    matches!(types[types.innermost(form.ty)], Type::Matrix { scalar, rows: 2.., columns: 2.. } if scalar.is_float())
        && !form.lends_padding
}

/// The resource that `ty` is, or is an array of.
pub fn resource_in(types: &Types, ty: TypeId) -> Option<Resource> {
    match types[types.innermost(ty)] {
        Type::Resource(resource) => Some(resource),
        _ => None,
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
