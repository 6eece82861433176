//! The names that root signatures are written with, and Direct3D's number for each.

use crate::model::{Class, UNBOUNDED, Visibility};

pub(crate) type Table<T> = &'static [(&'static str, T)];

pub(crate) fn look_up<T: Copy>(table: Table<T>, word: &str) -> Option<T> {
    table.iter().find(|row| row.0.eq_ignore_ascii_case(word)).map(|row| row.1)
}

pub(crate) const CLASSES: Table<Class> =
    &[("CBV", Class::Cbv), ("SRV", Class::Srv), ("UAV", Class::Uav), ("Sampler", Class::Sampler)];

pub(crate) const VISIBILITIES: Table<Visibility> = &[
    ("SHADER_VISIBILITY_ALL", Visibility::All),
    ("SHADER_VISIBILITY_VERTEX", Visibility::Vertex),
    ("SHADER_VISIBILITY_HULL", Visibility::Hull),
    ("SHADER_VISIBILITY_DOMAIN", Visibility::Domain),
    ("SHADER_VISIBILITY_GEOMETRY", Visibility::Geometry),
    ("SHADER_VISIBILITY_PIXEL", Visibility::Pixel),
    ("SHADER_VISIBILITY_AMPLIFICATION", Visibility::Amplification),
    ("SHADER_VISIBILITY_MESH", Visibility::Mesh),
];

/// The root flag that keeps a stage from the signature's bindings; none for [`Visibility::All`].
pub(crate) const fn deny_flag(stage: Visibility) -> u32 {
    match stage {
        Visibility::All => 0,
        Visibility::Vertex => 0x2,
        Visibility::Hull => 0x4,
        Visibility::Domain => 0x8,
        Visibility::Geometry => 0x10,
        Visibility::Pixel => 0x20,
        Visibility::Amplification => 0x100,
        Visibility::Mesh => 0x200,
    }
}

pub(crate) const LOCAL: u32 = 0x80;

pub(crate) const ROOT_FLAGS: Table<u32> = &[
    ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
    ("DENY_VERTEX_SHADER_ROOT_ACCESS", deny_flag(Visibility::Vertex)),
    ("DENY_HULL_SHADER_ROOT_ACCESS", deny_flag(Visibility::Hull)),
    ("DENY_DOMAIN_SHADER_ROOT_ACCESS", deny_flag(Visibility::Domain)),
    ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", deny_flag(Visibility::Geometry)),
    ("DENY_PIXEL_SHADER_ROOT_ACCESS", deny_flag(Visibility::Pixel)),
    ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", deny_flag(Visibility::Amplification)),
    ("DENY_MESH_SHADER_ROOT_ACCESS", deny_flag(Visibility::Mesh)),
    ("ALLOW_STREAM_OUTPUT", 0x40),
    ("LOCAL_ROOT_SIGNATURE", LOCAL),
    ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
    ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
];

pub(crate) const DESCRIPTORS_VOLATILE: u32 = 0x1;
pub(crate) const DATA_STATIC: u32 = 0x8;
/// Every `DATA_` flag.
pub(crate) const DATA: u32 = 0xe;

/// The first three are the flags of a root descriptor.
pub(crate) const RANGE_FLAGS: Table<u32> = &[
    ("DATA_VOLATILE", 0x2),
    ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4),
    ("DATA_STATIC", DATA_STATIC),
    ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
    ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
];
pub(crate) const DESCRIPTOR_FLAGS: Table<u32> = RANGE_FLAGS.split_at(3).0;

pub(crate) const COUNTS: Table<u32> = &[("unbounded", UNBOUNDED)];
pub(crate) const OFFSETS: Table<u32> = &[("DESCRIPTOR_RANGE_OFFSET_APPEND", UNBOUNDED)];

pub(crate) const ADDRESS_WRAP: u32 = 1;
pub(crate) const ADDRESS_MODES: Table<u32> = &[
    ("TEXTURE_ADDRESS_WRAP", ADDRESS_WRAP),
    ("TEXTURE_ADDRESS_MIRROR", 2),
    ("TEXTURE_ADDRESS_CLAMP", 3),
    ("TEXTURE_ADDRESS_BORDER", 4),
    ("TEXTURE_ADDRESS_MIRROR_ONCE", 5),
];

pub(crate) const COMPARISON_NONE: u32 = 0;
pub(crate) const COMPARISON_LESS_EQUAL: u32 = 4;
pub(crate) const COMPARISONS: Table<u32> = &[
    ("COMPARISON_NONE", COMPARISON_NONE),
    ("COMPARISON_NEVER", 1),
    ("COMPARISON_LESS", 2),
    ("COMPARISON_EQUAL", 3),
    ("COMPARISON_LESS_EQUAL", COMPARISON_LESS_EQUAL),
    ("COMPARISON_GREATER", 5),
    ("COMPARISON_NOT_EQUAL", 6),
    ("COMPARISON_GREATER_EQUAL", 7),
    ("COMPARISON_ALWAYS", 8),
];

pub(crate) const OPAQUE_WHITE: u32 = 2;
pub(crate) const BORDER_COLORS: Table<u32> = &[
    ("STATIC_BORDER_COLOR_TRANSPARENT_BLACK", 0),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK", 1),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE", OPAQUE_WHITE),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", 3),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", 4),
];

pub(crate) const ANISOTROPIC: u32 = 0x55;
const REDUCE_BY_COMPARISON: u32 = 0x80;
const REDUCTION_BITS: u32 = 0x180;
const REDUCTIONS: Table<u32> = &[
    ("FILTER_", 0),
    ("FILTER_COMPARISON_", REDUCE_BY_COMPARISON),
    ("FILTER_MINIMUM_", 0x100),
    ("FILTER_MAXIMUM_", 0x180),
];
const INTERPOLATIONS: Table<u32> = &[
    ("MIN_MAG_MIP_POINT", 0),
    ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
    ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
    ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
    ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
    ("MIN_MAG_MIP_LINEAR", 0x15),
    ("ANISOTROPIC", ANISOTROPIC),
];

/// A filter's name is a reduction followed by an interpolation.
pub(crate) fn filter(word: &str) -> Option<u32> {
    REDUCTIONS.iter().find_map(|&(prefix, reduction)| {
        let (_, rest) = word.split_at_checked(prefix.len()).filter(|parts| parts.0.eq_ignore_ascii_case(prefix))?;
        Some(reduction | look_up(INTERPOLATIONS, rest)?)
    })
}

pub(crate) fn is_comparison(filter: u32) -> bool {
    filter & REDUCTION_BITS == REDUCE_BY_COMPARISON
}
