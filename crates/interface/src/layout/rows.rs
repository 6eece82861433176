//! Where DXC puts the members of a Direct3D constant buffer.
//!
//! A member goes where the last one ended, unless it would then straddle a row of 16 bytes. Arrays, structs and
//! matrices of several lines always start a row. DXC has one routine for the members of a `cbuffer` and another for
//! those of a struct, and each has oddities of its own.

use super::{Layout, ROW, align, bytes};
use hlslc_ir::{Member, Scalar, Type, Types};

/// The offset of a struct's member, if the one before it ends at `cursor`.
pub fn in_struct(types: &Types, member: &Member, layout: Layout, cursor: u32) -> u32 {
    let scalar = types.scalar_of(member.ty);
    let width = if member.is_word_aligned { 4 } else { scalar.map_or(4, bytes) };
    match types[member.ty] {
        // A matrix is placed as if it had no gaps and were in the default order, whatever its own is.
        Type::Matrix { scalar, rows, columns } => {
            let (lines, length) = types.packing.default_order.lines(rows, columns);
            place(cursor, lines * length * bytes(scalar), width, lines > 1)
        }
        Type::Struct(_) if member.is_base && layout.size == 0 => cursor,
        ty => place(cursor, layout.size, width, matches!(ty, Type::Array(..) | Type::Struct(_))),
    }
}

/// Places the members of a `cbuffer`, a `tbuffer` or `$Globals`.
#[derive(Default)]
pub struct Block {
    is_row_min_precision: bool,
}

impl Block {
    /// The offset of a member, if the one before it ends at `cursor`.
    pub fn next(&mut self, types: &Types, member: &Member, layout: Layout, cursor: u32) -> u32 {
        let (width, is_min_precision, starts_row) = match types[member.ty] {
            _ if layout.size == 0 => return cursor,
            Type::Scalar(scalar) | Type::Vector(scalar, _) => (bytes(scalar), scalar.is_min_precision(), false),
            // A matrix is not aligned to its components, and one of bools counts as having a minimum precision.
            Type::Matrix { scalar, rows, columns } => {
                let is_narrow = scalar.is_min_precision() || scalar == Scalar::Bool && !types.packing.has_16_bit_types;
                (1, is_narrow, member.order.lines(rows, columns).0 > 1)
            }
            Type::Array(..) => return align(cursor, ROW),
            Type::Struct(_) | Type::Void | Type::Pointer(_) | Type::Resource(_) => (1, false, true),
        };
        // Members of a minimum precision do not share a row with the others.
        let changes_precision = is_min_precision != self.is_row_min_precision;
        self.is_row_min_precision = is_min_precision;
        place(cursor, layout.size, width, starts_row || changes_precision)
    }
}

fn place(cursor: u32, size: u32, alignment: u32, starts_row: bool) -> u32 {
    let offset = align(cursor, alignment);
    let straddles = size > ROW - offset % ROW;
    if starts_row || straddles { align(offset, ROW) } else { offset }
}
