//! Layouts that no API takes.

use super::{Layouts, ROW, Rules};
use hlslc_ir::{MatrixOrder, Member, Target, Type, TypeId, Types};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

impl Layouts {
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
        let last = types.innermost(member.ty);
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
}
