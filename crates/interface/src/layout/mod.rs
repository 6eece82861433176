//! Sizes, alignments and offsets in buffers, under every rule set of both targets.
//!
//! A struct is laid out with a cursor: each member starts at the next offset that its alignment allows. The rule sets
//! differ in those alignments, and in whether a member may use the padding of the one before it.
//!
//! | Member       | `ConstantRows` | `Scalar` | `Std140` | `Std430` | `RelaxedStd140` | `RelaxedStd430` |
//! |--------------|---------------:|---------:|---------:|---------:|----------------:|----------------:|
//! | `float a`    |              0 |        0 |        0 |        0 |               0 |               0 |
//! | `float3 b`   |              4 |        4 |       16 |       16 |               4 |               4 |
//! | `float c[2]` |             16 |       16 |       32 |       28 |              16 |              16 |
//! | `float d`    |             36 |       24 |       64 |       36 |              48 |              24 |
//!
//! Sizes saturate, so an absurd type comes out as absurdly large and never as small.

mod check;
mod form;
mod packed;
mod rows;

pub use form::Form;

use hlslc_ir::{MatrixOrder, Member, ResourceOrigin, Scalar, StructId, Target, Type, TypeId, Types};
use rustc_hash::FxHashMap;

/// The bytes of a constant buffer's register.
pub const ROW: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Direct3D's `cbuffer` packing.
    ConstantRows,
    /// Everything is aligned as its widest scalar: Direct3D's structured and byte-address buffers, and
    /// Vulkan's scalar block layout.
    Scalar,
    Std140,
    Std430,
    /// Like the strict rules, but a vector may start anywhere that does not make it straddle a row.
    RelaxedStd140,
    RelaxedStd430,
}

impl Rules {
    /// Whether arrays, matrices and structs start on a row.
    fn pads_to_rows(self) -> bool {
        matches!(self, Self::ConstantRows | Self::Std140 | Self::RelaxedStd140)
    }

    fn packs_vectors(self) -> bool {
        matches!(self, Self::ConstantRows | Self::RelaxedStd140 | Self::RelaxedStd430)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    /// Under [`Rules::ConstantRows`] this leaves out the last row's padding, which the next member may use.
    pub size: u32,
    pub alignment: u32,
    /// From one part to the next: a vector's components, an array's elements, a row-major matrix's rows
    /// or a column-major matrix's columns. 0 for other types.
    pub stride: u32,
}

#[derive(Debug, Clone)]
struct StructLayout {
    layout: Layout,
    offsets: Box<[u32]>,
}

/// Works out layouts, each struct's once.
#[derive(Debug, Clone)]
pub struct Layouts {
    target: Target,
    structs: FxHashMap<(StructId, Rules), StructLayout>,
}

impl Layouts {
    pub fn new(target: Target) -> Self {
        Self { target, structs: FxHashMap::default() }
    }

    /// `order` is that of the matrix, or array of matrices, that `ty` is. An array without a length has size 0.
    pub fn of(&mut self, types: &Types, ty: TypeId, rules: Rules, order: MatrixOrder) -> Layout {
        match types[ty] {
            Type::Scalar(scalar) => Layout { size: bytes(scalar), alignment: bytes(scalar), stride: 0 },
            Type::Vector(scalar, length) => vector(scalar, length.into(), rules),
            Type::Matrix { scalar, rows, columns } => {
                let (count, length) = order.lines(rows, columns);
                let layout = self.matrix(scalar, count, length, rules);
                // DXIL counts four bytes for each 16-bit component of the last line.
                let is_padded = self.target == Target::Dxil && rules == Rules::ConstantRows && bytes(scalar) == 2;
                Layout { size: layout.size + if is_padded { 2 * length } else { 0 }, ..layout }
            }
            Type::Array(element, length) => {
                let mut element = self.of(types, element, rules, order);
                // On Vulkan an empty element takes a row, where elements start rows.
                if element.size == 0 && self.target == Target::Spirv && rules.pads_to_rows() {
                    element.size = ROW;
                }
                array(element, length.unwrap_or(0), rules)
            }
            Type::Struct(_) if let Some((size, alignment)) = types.spirv(ty).and_then(|inline| inline.layout) => {
                Layout { size, alignment: alignment.max(1), stride: 0 }
            }
            Type::Struct(id) => self.structure(types, ty, id, rules).layout,
            // Resources in a buffer's struct are bound on their own and take no room.
            _ => Layout { size: 0, alignment: 1, stride: 0 },
        }
    }

    /// From one element to the next in an array, or a structured buffer, of `element`.
    pub fn array_stride(&mut self, types: &Types, element: TypeId, rules: Rules, order: MatrixOrder) -> u32 {
        array(self.of(types, element, rules, order), 0, rules).stride
    }

    /// Where each member of the struct `ty` starts. Empty for other types.
    pub fn offsets(&mut self, types: &Types, ty: TypeId, rules: Rules) -> &[u32] {
        match types[ty] {
            Type::Struct(id) => &self.structure(types, ty, id, rules).offsets,
            _ => &[],
        }
    }

    /// The bytes from one row of the matrix `ty` to the next, and from one column to the next.
    pub fn matrix_steps(&mut self, types: &Types, ty: TypeId, rules: Rules, order: MatrixOrder) -> (u32, u32) {
        let line = self.of(types, ty, rules, order).stride;
        let component = types.scalar_of(ty).map_or(0, bytes);
        match order {
            MatrixOrder::RowMajor => (line, component),
            MatrixOrder::ColumnMajor => (component, line),
        }
    }

    /// A matrix of `count` rows or columns, each of `length` components.
    fn matrix(&self, scalar: Scalar, count: u32, length: u32, rules: Rules) -> Layout {
        let line = vector(scalar, length, rules);
        if count == 1 || (length == 1 && rules != Rules::ConstantRows) {
            return Layout { stride: line.size, ..vector(scalar, count * length, rules) };
        }
        let layout = array(line, count, rules);
        match (rules, self.target) {
            (Rules::ConstantRows, Target::Spirv) => Layout { alignment: layout.stride, ..layout },
            _ => layout,
        }
    }

    fn structure(&mut self, types: &Types, ty: TypeId, id: StructId, rules: Rules) -> &StructLayout {
        if !self.structs.contains_key(&(id, rules)) {
            let layout = self.place_members(types, ty, &types.structs[id].members, rules);
            self.structs.insert((id, rules), layout);
        }
        &self.structs[&(id, rules)]
    }

    /// Where a struct would end if each member were there as often as [`Member::times_counted`] says.
    fn counted_size(&mut self, types: &Types, members: &[Member], rules: Rules) -> u32 {
        let mut cursor = 0;
        for member in members {
            let layout = self.of(types, member.ty, rules, member.order);
            for _ in 0..member.times_counted {
                cursor = next_offset(cursor, types[member.ty], member.order, layout, rules).saturating_add(layout.size);
            }
        }
        cursor
    }

    fn place_members(&mut self, types: &Types, ty: TypeId, members: &[Member], rules: Rules) -> StructLayout {
        // Direct3D puts members without an offset after all those with one. Vulkan does so only in `$Globals`.
        let fixed_come_first =
            self.target == Target::Dxil || types.blocks.get(&ty) == Some(&ResourceOrigin::LooseUniforms);
        let mut cursor = 0u32;
        for member in members.iter().filter(|_| fixed_come_first) {
            if let Some(offset) = member.pack_offset {
                cursor = cursor.max(offset.saturating_add(self.of(types, member.ty, rules, member.order).size));
            }
        }
        let mut end = cursor;
        let mut alignment = 1;
        let mut offsets = Vec::with_capacity(members.len());
        let has_direct3d_rows = self.target == Target::Dxil && rules == Rules::ConstantRows;
        let mut block = types.blocks.contains_key(&ty).then(rows::Block::default);
        for member in members {
            let layout = self.of(types, member.ty, rules, member.order);
            let fixed = member.vulkan_offset.filter(|_| self.target == Target::Spirv).or(member.pack_offset);
            let offset = fixed.unwrap_or_else(|| match &mut block {
                _ if !has_direct3d_rows => next_offset(cursor, types[member.ty], member.order, layout, rules),
                Some(block) => block.next(types, member, layout, cursor),
                None => rows::in_struct(types, member, layout, cursor),
            });
            if !(fixed_come_first && member.pack_offset.is_some()) {
                cursor = offset.saturating_add(layout.size);
            }
            end = end.max(cursor);
            alignment = alignment.max(layout.alignment);
            offsets.push(offset);
        }
        if self.target == Target::Spirv && members.iter().any(|member| member.times_counted != 1) {
            end = end.max(self.counted_size(types, members, rules));
        }
        if rules.pads_to_rows() && (end > 0 || self.target == Target::Spirv) {
            alignment = alignment.max(ROW);
        }
        let size = if rules == Rules::ConstantRows { end } else { align(end, alignment) };
        StructLayout { layout: Layout { size, alignment, stride: 0 }, offsets: offsets.into() }
    }
}

/// The bytes that a scalar takes in memory.
pub fn bytes(scalar: Scalar) -> u32 {
    scalar.bits() / 8
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

fn vector(scalar: Scalar, length: u32, rules: Rules) -> Layout {
    let stride = bytes(scalar);
    let alignment = match rules {
        Rules::ConstantRows | Rules::Scalar => stride,
        _ => stride * length.min(4).next_power_of_two(),
    };
    Layout { size: stride * length, alignment, stride }
}

fn array(element: Layout, length: u32, rules: Rules) -> Layout {
    let alignment = if rules.pads_to_rows() { element.alignment.max(ROW) } else { element.alignment };
    let stride = align(element.size, alignment);
    let size = match (rules, length) {
        (Rules::ConstantRows, 1..) => stride.saturating_mul(length - 1).saturating_add(element.size),
        _ => stride.saturating_mul(length),
    };
    Layout { size, alignment, stride }
}

/// The first offset from `cursor` on at which a member may start.
fn next_offset(cursor: u32, ty: Type, order: MatrixOrder, layout: Layout, rules: Rules) -> u32 {
    let component = match ty {
        Type::Vector(scalar, _) => Some(bytes(scalar)),
        Type::Matrix { scalar, rows, columns } => {
            let (count, length) = order.lines(rows, columns);
            (count == 1 || (length == 1 && rules != Rules::ConstantRows)).then(|| bytes(scalar))
        }
        _ => None,
    };
    let Some(component) = component.filter(|_| rules.packs_vectors()) else {
        return align(cursor, layout.alignment);
    };
    let offset = align(cursor, if component <= 4 { component } else { layout.alignment });
    if offset % ROW + layout.size > ROW { align(offset, ROW) } else { offset }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hlslc_ir::{Module, Struct};
    use hlslc_source::{Span, Symbol};

    fn structure(types: &mut Types, members: &[(TypeId, Option<u32>)]) -> TypeId {
        let member = |&(ty, pack_offset): &(TypeId, Option<u32>)| Member {
            pack_offset,
            ..Member::new(Symbol::default(), Span::NONE, ty)
        };
        types.add_struct(Struct { name: Symbol::default(), members: members.iter().map(member).collect() })
    }

    #[test]
    fn each_rule_set_places_a_mixed_struct() {
        let mut module = Module::default();
        let types = &mut module.types;
        let float3 = types.vector(Scalar::F32, 3);
        let floats = types.intern(Type::Array(TypeId::F32, Some(2)));
        let matrix = types.intern(Type::Matrix { scalar: Scalar::F32, rows: 2, columns: 3 });
        let members = [TypeId::F32, float3, floats, TypeId::F32, matrix, TypeId::F32].map(|ty| (ty, None));
        let ty = structure(types, &members);
        let mut layouts = Layouts::new(Target::Spirv);
        for (rules, offsets) in [
            (Rules::ConstantRows, [0, 4, 16, 36, 48, 88]),
            (Rules::Scalar, [0, 4, 16, 24, 28, 52]),
            (Rules::Std140, [0, 16, 32, 64, 80, 128]),
            (Rules::Std430, [0, 16, 28, 36, 40, 64]),
            (Rules::RelaxedStd140, [0, 4, 16, 48, 64, 112]),
            (Rules::RelaxedStd430, [0, 4, 16, 24, 32, 56]),
        ] {
            assert_eq!(layouts.offsets(&module.types, ty, rules), offsets, "{rules:?}");
        }
    }

    #[test]
    fn targets_differ_on_members_without_a_packoffset() {
        let mut module = Module::default();
        let ty = structure(&mut module.types, &[(TypeId::F32, None), (TypeId::F32, Some(32))]);
        for (target, offsets) in [(Target::Dxil, [36, 32]), (Target::Spirv, [0, 32])] {
            assert_eq!(Layouts::new(target).offsets(&module.types, ty, Rules::ConstantRows), offsets);
        }
    }
}
