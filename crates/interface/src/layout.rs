//! Sizes, alignments and offsets in buffers, under every rule set of both targets.
//!
//! Sizes saturate, so an absurd type comes out as absurdly large and never as small.

use hlslc_ir::{MatrixOrder, Member, Module, ResourceOrigin, Scalar, Storage, StructId, Target, Type, TypeId, Types};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::{FxHashMap, FxHashSet};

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
    loose_uniforms: Option<TypeId>,
    /// The structs that are a `cbuffer`'s or `tbuffer`'s own members.
    blocks: FxHashSet<TypeId>,
    structs: FxHashMap<(StructId, Rules), StructLayout>,
}

impl Layouts {
    pub fn new(module: &Module, target: Target) -> Self {
        let loose_uniforms =
            module.globals.values().find_map(|global| match (&global.storage, module.types[global.ty]) {
                (Storage::Resource(binding), Type::Resource(buffer))
                    if binding.origin == ResourceOrigin::LooseUniforms =>
                {
                    Some(buffer.element)
                }
                _ => None,
            });
        let blocks = module.globals.values().filter_map(|global| match (&global.storage, module.types[global.ty]) {
            (Storage::Resource(it), Type::Resource(buffer)) if it.origin == ResourceOrigin::Block => {
                Some(buffer.element)
            }
            _ => None,
        });
        Self { target, loose_uniforms, blocks: blocks.chain(loose_uniforms).collect(), structs: FxHashMap::default() }
    }

    /// `order` is that of the matrix, or array of matrices, that `ty` is. An array without a length has size 0.
    pub fn of(&mut self, types: &Types, ty: TypeId, rules: Rules, order: MatrixOrder) -> Layout {
        match types[ty] {
            Type::Scalar(scalar) => Layout { size: bytes(scalar), alignment: bytes(scalar), stride: 0 },
            Type::Vector(scalar, length) => vector(scalar, length.into(), rules),
            Type::Matrix { scalar, rows, columns } => {
                let (count, length) = lines(rows, columns, order);
                let layout = self.matrix(scalar, count, length, rules);
                // DXIL counts four bytes for each 16-bit component of the last line.
                let is_padded = self.target == Target::Dxil && rules == Rules::ConstantRows && bytes(scalar) == 2;
                Layout { size: layout.size + if is_padded { 2 * length } else { 0 }, ..layout }
            }
            Type::Array(element, length) => array(self.of(types, element, rules, order), length.unwrap_or(0), rules),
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

    /// Blames each member of the struct `ty` that lies on top of another.
    pub fn overlaps(&mut self, types: &Types, ty: TypeId, rules: Rules, names: &Interner) -> Vec<Diagnostic> {
        let Type::Struct(id) = types[ty] else { return Vec::new() };
        let members = &types.structs[id].members;
        let is_placed = |member: &Member| member.pack_offset.or(member.vulkan_offset).is_some();
        if rules != Rules::ConstantRows && !members.iter().any(is_placed) {
            return Vec::new();
        }
        let mut placed: Vec<_> = self.offsets(types, ty, rules).iter().copied().zip(members).collect();
        placed.sort_by_key(|&(offset, _)| offset);
        let mut errors = Vec::new();
        // The member that reaches furthest so far, with its end, and its end as the target counts it.
        let mut furthest: Option<(&Member, u32, u32)> = None;
        for (offset, member) in placed {
            let name = names.name(member.name);
            match furthest {
                Some((other, end, _)) if offset < end => {
                    let error =
                        Diagnostic::error(member.span, format!("'{name}' overlaps '{}'", names.name(other.name)));
                    errors.push(error.with_note(other.span, "declared here"));
                }
                Some((other, _, end)) if offset < end => {
                    let message =
                        format!("'{name}' lies in the padding of a row-major matrix, which Vulkan does not allow");
                    let error =
                        Diagnostic::error(member.span, message).with_note(other.span, "the matrix ends this member");
                    errors.push(error.with_help("move the member to the next multiple of 16 bytes"));
                }
                _ => {}
            }
            let size = self.of(types, member.ty, rules, member.order).size;
            let extent = if self.target == Target::Spirv { self.vulkan_extent(types, member, rules) } else { size };
            let own = (member, offset.saturating_add(size), offset.saturating_add(extent));
            furthest = furthest.filter(|other| other.1 > own.1).or(Some(own));
        }
        errors
    }

    /// Blames a vector that the relaxed rules leave across two rows, as they do when its struct starts within a row.
    pub fn straddle(&mut self, types: &Types, block: TypeId, rules: Rules, names: &Interner) -> Option<Diagnostic> {
        let mut pending = vec![(block, 0)];
        let mut seen = FxHashSet::default();
        while let Some((ty, start)) = pending.pop().filter(|_| rules == Rules::RelaxedStd430) {
            match types[ty] {
                Type::Array(element, length) if seen.insert((ty, start)) => {
                    let stride = self.array_stride(types, element, rules, MatrixOrder::default()) % ROW;
                    pending.extend(
                        (0..length.unwrap_or(1).min(ROW)).map(|index| (element, (start + index * stride) % ROW)),
                    );
                }
                Type::Struct(id) if seen.insert((ty, start)) => {
                    for (index, member) in types.structs[id].members.iter().enumerate() {
                        let at = (start + self.offsets(types, ty, rules)[index] % ROW) % ROW;
                        match types[member.ty] {
                            Type::Vector(..) | Type::Matrix { rows: 1, .. } | Type::Matrix { columns: 1, .. }
                                if at > 0 && at + self.of(types, member.ty, rules, member.order).size > ROW =>
                            {
                                let message = format!(
                                    "'{}' would straddle 16 bytes, which Vulkan does not allow",
                                    names.name(member.name)
                                );
                                let help = "pad its struct, or pass -fvk-use-scalar-layout or -fvk-use-gl-layout";
                                return Some(Diagnostic::error(member.span, message).with_help(help));
                            }
                            Type::Array(..) | Type::Struct(_) => pending.push((member.ty, at)),
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// A member's size as Vulkan counts it, in which a row-major float matrix has its whole last row.
    fn vulkan_extent(&mut self, types: &Types, member: &Member, rules: Rules) -> u32 {
        let mut last = member.ty;
        while let Type::Array(element, _) = types[last] {
            last = element;
        }
        let own = self.of(types, last, rules, member.order);
        let extent = match types[last] {
            Type::Matrix { scalar, rows: rows @ 2.., columns: 2.. }
                if scalar.is_float() && member.order == MatrixOrder::RowMajor =>
            {
                own.stride * u32::from(rows)
            }
            Type::Struct(id) => {
                let placed = self.offsets(types, last, rules).iter().copied().zip(&types.structs[id].members);
                let last = placed.max_by_key(|&(offset, _)| offset);
                last.map_or(0, |(offset, member)| offset.saturating_add(self.vulkan_extent(types, member, rules)))
            }
            _ => own.size,
        };
        self.of(types, member.ty, rules, member.order).size.saturating_add(extent.saturating_sub(own.size))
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

    fn place_members(&mut self, types: &Types, ty: TypeId, members: &[Member], rules: Rules) -> StructLayout {
        // Direct3D puts members without an offset after all those with one. Vulkan does so only in `$Globals`.
        let fixed_come_first = self.target == Target::Dxil || self.loose_uniforms == Some(ty);
        let mut cursor = 0u32;
        for member in members.iter().filter(|_| fixed_come_first) {
            if let Some(offset) = member.pack_offset {
                cursor = cursor.max(offset.saturating_add(self.of(types, member.ty, rules, member.order).size));
            }
        }
        let (mut end, mut alignment) = (cursor, 1);
        let mut offsets = Vec::with_capacity(members.len());
        let (has_dxil_rows, is_block) =
            (self.target == Target::Dxil && rules == Rules::ConstantRows, self.blocks.contains(&ty));
        let mut is_row_min_precision = false;
        for member in members {
            let layout = self.of(types, member.ty, rules, member.order);
            let is_array = matches!(types[member.ty], Type::Array(..));
            if has_dxil_rows && member.pack_offset.is_none() {
                let starts_row = match is_block {
                    // A block's min-precision members do not share a row with the others.
                    true if layout.size > 0 && !is_array => {
                        let is_min_precision = types.scalar_of(member.ty).is_some_and(Scalar::is_min_precision);
                        std::mem::replace(&mut is_row_min_precision, is_min_precision) != is_min_precision
                    }
                    true => false,
                    // Inside a struct, even an empty struct starts a row.
                    false => matches!(types[member.ty], Type::Struct(_)) && !member.is_base,
                };
                cursor = align(cursor, if starts_row { ROW } else { 1 });
            }
            let fixed = member.vulkan_offset.filter(|_| self.target == Target::Spirv).or(member.pack_offset);
            let takes_no_room = has_dxil_rows && is_block && layout.size == 0;
            let next =
                if takes_no_room { cursor } else { next_offset(cursor, types[member.ty], member.order, layout, rules) };
            let offset = fixed.unwrap_or(next);
            if !(fixed_come_first && member.pack_offset.is_some()) {
                cursor = offset.saturating_add(layout.size);
            }
            end = end.max(cursor);
            alignment = alignment.max(layout.alignment);
            offsets.push(offset);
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

/// How many rows or columns a matrix is stored as, and the components in each.
pub fn lines(rows: u8, columns: u8, order: MatrixOrder) -> (u32, u32) {
    match order {
        MatrixOrder::RowMajor => (rows.into(), columns.into()),
        MatrixOrder::ColumnMajor => (columns.into(), rows.into()),
    }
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
            let (count, length) = lines(rows, columns, order);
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
    use hlslc_ir::Struct;
    use hlslc_source::{Span, Symbol};

    fn structure(types: &mut Types, members: &[(TypeId, Option<u32>)]) -> TypeId {
        let member = |&(ty, pack_offset): &(TypeId, Option<u32>)| Member {
            name: Symbol::default(),
            span: Span::NONE,
            ty,
            order: MatrixOrder::ColumnMajor,
            is_base: false,
            pack_offset,
            vulkan_offset: None,
            bit_fields: Vec::new(),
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
        let mut layouts = Layouts::new(&module, Target::Spirv);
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
            assert_eq!(Layouts::new(&module, target).offsets(&module.types, ty, Rules::ConstantRows), offsets);
        }
    }
}
