//! A type together with the way that it lies in memory.

use super::{Layouts, ROW, Rules, bytes};
use hlslc_ir::{MatrixOrder, Member, Resource, Shape, Target, Type, TypeId, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub ty: TypeId,
    /// Absent in values and in memory that the application does not see.
    pub rules: Option<Rules>,
    /// Of the matrix, or array of matrices, that this is. It decides sizes and strides.
    pub order: MatrixOrder,
    /// Matrices of integers and bools in it may lie by rows in spite of their order: see [`Form::ignores_order`].
    pub has_integer_rows: bool,
    /// This ends in a `row_major` matrix of floats, and another member lies in the padding of its last row. Vulkan
    /// counts that padding as a part of a matrix, but not of an array of rows.
    pub lends_padding: bool,
}

impl Form {
    pub fn plain(ty: TypeId) -> Self {
        Self { ty, rules: None, order: MatrixOrder::default(), has_integer_rows: false, lends_padding: false }
    }

    pub fn stored(ty: TypeId, rules: Rules, order: MatrixOrder) -> Self {
        Self { ty, rules: Some(rules), order, has_integer_rows: false, lends_padding: false }
    }

    /// Of `ty`, which is the contents of `buffer` or one element of them.
    pub fn in_buffer(types: &Types, ty: TypeId, buffer: Resource, rules: Rules) -> Self {
        let escapes_check = match buffer.kind.shape() {
            Shape::ConstantBuffer | Shape::TextureBuffer => !types.blocks.contains_key(&buffer.element),
            _ => types.packing.default_order == MatrixOrder::RowMajor && types.scalar_of(buffer.element).is_some(),
        };
        Self { has_integer_rows: escapes_check, ..Self::stored(ty, rules, buffer.order) }
    }

    /// The form of a component, row, element or member.
    pub fn part(self, types: &Types, index: u32) -> Self {
        let ty = types.element(self.ty, index);
        let (order, escapes_check) = match types[self.ty] {
            Type::Struct(id) => {
                let member = &types.structs[id].members[index as usize];
                (member.order, member.is_base)
            }
            whole => (self.order, matches!((whole, types[ty]), (Type::Array(..), Type::Array(..)))),
        };
        let lends_padding = match types[self.ty] {
            Type::Struct(_) => self.rules == Some(Rules::ConstantRows) && self.member_lends_padding(types, index),
            Type::Array(..) => self.lends_padding,
            _ => false,
        };
        Self { ty, rules: self.rules, order, has_integer_rows: self.has_integer_rows || escapes_check, lends_padding }
    }

    fn member_lends_padding(self, types: &Types, index: u32) -> bool {
        let members = types.members(self.ty);
        let member = &members[index as usize];
        let Some(padding @ 1..) = trailing_padding(types, member) else { return false };
        let mut layouts = Layouts::new(Target::Spirv);
        let size = layouts.of(types, member.ty, Rules::ConstantRows, member.order).size;
        let offsets = layouts.offsets(types, self.ty, Rules::ConstantRows);
        let end = offsets[index as usize].saturating_add(size);
        let is_last = index as usize + 1 == members.len();
        is_last && self.lends_padding || offsets.iter().any(|&offset| offset >= end && offset - end < padding)
    }

    /// Whether this is a `column_major` matrix that lies by rows on Vulkan.
    ///
    /// SPIR-V has no matrices of integers or bools, so DXC writes one as an array of its rows, with the size and the
    /// stride that its columns would have. It means to refuse that, but its check misses a `ConstantBuffer<T>`, a
    /// device address, a base, an array of arrays, and with `-Zpr` a buffer's own element. Where it does refuse, or
    /// where the rows do not fit and its module is invalid, we keep to the columns.
    pub fn ignores_order(self, types: &Types) -> bool {
        let (Type::Matrix { scalar, rows: rows @ 2.., columns }, Some(rules)) = (types[self.ty], self.rules) else {
            return false;
        };
        let stride = || Layouts::new(Target::Spirv).of(types, self.ty, rules, self.order).stride;
        self.has_integer_rows
            && self.order == MatrixOrder::ColumnMajor
            && !scalar.is_float()
            && rows <= columns
            && u32::from(columns) * bytes(scalar) <= stride()
    }
}

/// The bytes that are left in the last row of the `row_major` matrix of floats that `member` ends in.
fn trailing_padding(types: &Types, member: &Member) -> Option<u32> {
    let last = types.innermost(member.ty);
    match types[last] {
        Type::Matrix { scalar, rows: 2.., columns: columns @ 2.. }
            if scalar.is_float() && member.order == MatrixOrder::RowMajor =>
        {
            let row = u32::from(columns) * bytes(scalar);
            Some(row.next_multiple_of(ROW) - row)
        }
        _ => trailing_padding(types, types.members(last).last()?),
    }
}
