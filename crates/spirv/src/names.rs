//! The names of types, which are DXC's because tools look for them.

use crate::writer::Writer;
use hlslc_ir::{Scalar, StructId, Type, TypeId};
use spirv::Dim;

/// A struct's name, without its namespaces.
pub fn structure<'a>(writer: &Writer<'a>, id: StructId) -> &'a str {
    let name = writer.names.name(writer.module.types.structs[id].name);
    name.rsplit(':').next().unwrap_or(name)
}

pub fn image(dim: Dim, is_array: bool) -> String {
    let shape = match dim {
        Dim::Dim1D => "1d",
        Dim::Dim2D => "2d",
        Dim::Dim3D => "3d",
        Dim::DimCube => "cube",
        Dim::DimBuffer => "buffer",
        _ => "subpass",
    };
    ["type.", shape, ".image", if is_array { ".array" } else { "" }].concat()
}

/// The end of a block's name, as in `type.StructuredBuffer.v4float`.
pub fn element(writer: &Writer, ty: TypeId) -> String {
    let scalar_name = |scalar| match scalar {
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => "int64",
        Scalar::U64 => "uint64",
        _ => scalar.name(),
    };
    match writer.module.types[ty] {
        Type::Scalar(scalar) | Type::Matrix { scalar, rows: 1, columns: 1 } => scalar_name(scalar).to_owned(),
        Type::Vector(scalar, length) => format!("v{length}{}", scalar_name(scalar)),
        Type::Matrix { scalar, rows: 1, columns: length } | Type::Matrix { scalar, rows: length, columns: 1 } => {
            format!("v{length}{}", scalar_name(scalar))
        }
        Type::Matrix { scalar, rows, columns } => format!("mat{rows}v{columns}{}", scalar_name(scalar)),
        Type::Struct(id) => structure(writer, id).to_owned(),
        Type::Void | Type::Array(..) | Type::Pointer(_) | Type::Resource(_) => String::new(),
    }
}

/// A resource's element as the source spells it.
pub fn in_hlsl(writer: &Writer, ty: TypeId) -> String {
    let types = &writer.module.types;
    match types[types.innermost(ty)] {
        Type::Scalar(scalar) => scalar.name().to_owned(),
        Type::Vector(scalar, length) => format!("{}{length}", scalar.name()),
        Type::Matrix { scalar, rows, columns } => format!("{}{rows}x{columns}", scalar.name()),
        Type::Struct(id) => writer.names.name(types.structs[id].name).to_owned(),
        Type::Void | Type::Array(..) | Type::Pointer(_) | Type::Resource(_) => String::new(),
    }
}
