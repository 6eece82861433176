//! Finds constant buffers that one struct on the host cannot fill for both targets.

use hlslc_interface::direct3d::resource_of;
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_interface::vulkan::BufferLayout;
use hlslc_ir::{Member, Module, Shape, Target, Type, TypeId, Types};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

use crate::CBUFFER_LAYOUT;
use crate::binding::used_globals;

struct Comparison<'a> {
    types: &'a Types,
    /// Vulkan's, and then Direct3D's.
    sides: [(Layouts, Rules); 2],
    compared: FxHashSet<TypeId>,
}

pub(crate) fn check(module: &Module, layout: BufferLayout, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let sides = [(Target::Spirv, layout.constant_buffers()), (Target::Dxil, Rules::ConstantRows)];
    let sides = sides.map(|(target, rules)| (Layouts::new(target), rules));
    let mut comparison = Comparison { types: &module.types, sides, compared: FxHashSet::default() };
    for global in used_globals(module).into_iter().map(|id| &module.globals[id]) {
        if let Some((buffer, _)) = resource_of(&module.types, global.ty)
            && buffer.kind.shape() == Shape::ConstantBuffer
            && let Some((member, what, [vulkan, direct3d])) = comparison.first_difference(buffer.element)
        {
            let name = names.name(member.name);
            let message = format!("the {what} of '{name}' is {vulkan} on Vulkan, but {direct3d} on Direct3D");
            let help = match layout {
                BufferLayout::Direct3d => "pad what comes before it to a multiple of 16 bytes",
                _ => "pad what comes before it to a multiple of 16 bytes, or compile with -fvk-use-dx-layout",
            };
            let warning = Diagnostic::warning(member.span, CBUFFER_LAYOUT, message).with_help(help);
            diagnostics.push(warning.with_note(global.span, format!("in '{}'", names.name(global.name))));
        }
    }
}

impl<'a> Comparison<'a> {
    /// Later members are most likely out of step only because of this one.
    fn first_difference(&mut self, ty: TypeId) -> Option<(&'a Member, &'static str, [u32; 2])> {
        let types = self.types;
        let Type::Struct(id) = types[ty] else { return None };
        if !self.compared.insert(ty) {
            return None;
        }
        types.structs[id].members.iter().enumerate().find_map(|(index, member)| {
            let differing = |what, figures: [u32; 2]| (figures[0] != figures[1]).then_some((member, what, figures));
            let offsets = self.sides.each_mut().map(|(layouts, rules)| layouts.offsets(types, ty, *rules)[index]);
            let mut difference = differing("offset", offsets);
            let mut inner = member.ty;
            while let Type::Array(..) | Type::Matrix { .. } = types[inner] {
                let strides =
                    self.sides.each_mut().map(|(layouts, rules)| layouts.of(types, inner, *rules, member.order).stride);
                difference = difference.or(differing("stride", strides));
                let Type::Array(element, _) = types[inner] else { break };
                inner = element;
            }
            difference.or_else(|| self.first_difference(inner))
        })
    }
}
