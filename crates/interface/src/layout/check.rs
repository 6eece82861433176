//! Layouts that no API takes.

use super::{Layouts, ROW, Rules};
use hlslc_ir::{MatrixOrder, Member, ResourceOrigin, Type, TypeId, Types};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

impl Layouts {
    /// Blames each member of the struct `ty` that lies on top of another.
    pub fn overlaps(&mut self, types: &Types, ty: TypeId, rules: Rules, names: &Interner) -> Vec<Diagnostic> {
        let Type::Struct(id) = types[ty] else { return Vec::new() };
        let members = &types.structs[id].members;
        let is_placed = |member: &Member| member.pack_offset.or(member.vulkan_offset).is_some();
        if !members.iter().any(is_placed) {
            return Vec::new();
        }
        let mut placed: Vec<_> = self.offsets(types, ty, rules).iter().copied().zip(members).collect();
        placed.sort_by_key(|&(offset, _)| offset);
        let is_loose = types.blocks.get(&ty) == Some(&ResourceOrigin::LooseUniforms);
        let mut errors = Vec::new();
        // The member that reaches furthest so far, with its end.
        let mut furthest: Option<(&Member, u32)> = None;
        for (offset, member) in placed {
            if let Some((other, _)) = furthest.filter(|&(_, end)| offset < end) {
                // Of two loose uniforms that ask for one register, DXC blames the first.
                let is_twin = is_loose && member.pack_offset == other.pack_offset;
                let [blamed, noted] = if is_twin { [other, member] } else { [member, other] };
                let message = format!("'{}' overlaps '{}'", names.name(blamed.name), names.name(noted.name));
                errors.push(Diagnostic::error(blamed.span, message).with_note(noted.span, "declared here"));
            }
            let end = offset.saturating_add(self.of(types, member.ty, rules, member.order).size);
            furthest = furthest.filter(|&(_, other_end)| other_end > end).or(Some((member, end)));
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
}
