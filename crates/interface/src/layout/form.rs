//! A type together with the way that it lies in memory.

use super::{Layouts, Rules, bytes};
use hlslc_ir::{MatrixOrder, Resource, Shape, Target, Type, TypeId, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub ty: TypeId,
    /// Absent in values and in memory that the application does not see.
    pub rules: Option<Rules>,
    /// Of the matrix, or array of matrices, that this is. It decides sizes and strides.
    pub order: MatrixOrder,
    /// Matrices of integers and bools in it may lie by rows in spite of their order: see [`Form::ignores_order`].
    pub has_integer_rows: bool,
}

impl Form {
    pub fn plain(ty: TypeId) -> Self {
        Self { ty, rules: None, order: MatrixOrder::default(), has_integer_rows: false }
    }

    pub fn stored(ty: TypeId, rules: Rules, order: MatrixOrder) -> Self {
        Self { ty, rules: Some(rules), order, has_integer_rows: false }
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
        Self { ty, rules: self.rules, order, has_integer_rows: self.has_integer_rows || escapes_check }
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
