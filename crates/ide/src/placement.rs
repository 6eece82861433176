//! Where the application finds a declaration: its binding, and its bytes in each buffer that holds it.
//!
//! The numbers come from the lowering and the layout rules that a build uses.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use hlslc::Target;
use hlslc::reflect::Reflection;
use hlslc_interface::direct3d::{Binding, RegisterOptions, assign_registers};
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_interface::vulkan::{Bindings, BufferLayout, Usage};
use hlslc_ir::{Global, MatrixOrder, Member, Module, Shape, Storage, Type, TypeId};
use hlslc_sema::{self as sema, Item, Program};
use hlslc_source::{Interner, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::unit::Unit;

/// A struct may be in hundreds of buffers.
const MAX_LINES: usize = 4;
/// How many members are looked at, since nested structs can multiply without end.
const MAX_MEMBERS: usize = 100_000;

const IF_USED: &str = "if it is used";

type Visitor<'a> = &'a mut dyn FnMut(&mut Layouts, (Region, bool), &[(&Member, Region)]);

/// What the declarations of a shader come to on one target.
pub(crate) struct Placement<'a> {
    unit: &'a Unit,
    target: Target,
    module: Module,
    names: Interner,
    /// Compiles the shader, which only Direct3D's automatic registers need: they depend on what is used.
    build: &'a dyn Fn() -> Option<Reflection>,
    built: OnceCell<Option<Reflection>>,
    vulkan_bindings: OnceCell<Option<Bindings>>,
}

/// Bytes in a buffer.
#[derive(Clone, Copy)]
struct Region {
    ty: TypeId,
    rules: Rules,
    order: MatrixOrder,
    offset: u32,
}

impl<'a> Placement<'a> {
    /// Whether `item` may have a place.
    pub fn concerns(unit: &Unit, item: Item) -> bool {
        match item {
            Item::Variable(id) => matches!(unit.program.variables[id].storage, sema::Storage::Uniform(_)),
            Item::Type(ty) => matches!(unit.program.types[ty], sema::Type::Struct(_)),
            Item::Field(..) | Item::Block(_) => true,
            _ => false,
        }
    }

    /// `None` if an error leaves the places unknown.
    pub fn new(unit: &'a Unit, target: Target, build: &'a dyn Fn() -> Option<Reflection>) -> Option<Self> {
        let Program { types, variables, .. } = &unit.program;
        let uniforms = variables.values().filter(|variable| matches!(variable.storage, sema::Storage::Uniform(_)));
        let fields = types.structs.values().flat_map(|structure| &structure.fields);
        let mut parts = uniforms.map(|variable| variable.ty).chain(fields.map(|field| field.ty));
        if parts.any(|ty| types.innermost(ty) == sema::TypeId::ERROR) {
            return None;
        }
        let (program, mut names) = (Program { roots: Vec::new(), ..unit.program.clone() }, unit.names.clone());
        let options = hlslc_lower::Options {
            matrix_order: unit.context.options.matrix_order,
            ..hlslc_lower::Options::new(unit.context.options.profile)
        };
        let mut module = hlslc_lower::lower(&program, &options, &mut names, &mut Vec::new())?;
        let settings = hlslc_interface::Settings {
            profile: options.profile,
            target,
            matrix_order: options.matrix_order,
            has_16_bit_types: unit.context.options.has_16_bit_types,
            vulkan_layout: unit.context.options.spirv.layout,
            vulkan_raw_order: unit.context.options.spirv.raw_matrix_order(),
        };
        hlslc_interface::establish(&mut module, &settings, &mut names, &mut Vec::new());
        Some(Self { unit, target, module, names, build, built: OnceCell::new(), vulkan_bindings: OnceCell::new() })
    }

    /// Phrases about the thing whose name is declared at `span`.
    pub fn describe(&self, item: Item, span: Span) -> Vec<String> {
        let mut layouts = Layouts::new(self.target);
        let (mut lines, mut budget) = (Vec::new(), MAX_MEMBERS);
        for (id, global) in &self.module.globals {
            let (name, contents) = (self.names.name(global.name), self.contents(global));
            if global.span == span && !name.starts_with('$') {
                let size = contents.map(|(region, is_element)| self.extent(&mut layouts, region, is_element));
                lines.push(self.binding(id).into_iter().chain(size).collect::<Vec<_>>().join(", "));
            }
            let Some(root) = contents else { continue };
            self.visit_structs(&mut layouts, root, &mut budget, &mut |layouts, (region, is_element), members| {
                if members.first().is_some_and(|first| self.is_struct(item, first.0)) {
                    lines.push(format!("{} in `{name}`", self.extent(layouts, region, is_element)));
                }
                for (_, inner) in members.iter().filter(|(member, _)| member.span == span && !member.is_base) {
                    lines.push(format!("offset {} in `{name}`, {}", inner.offset, self.extent(layouts, *inner, false)));
                }
            });
        }
        lines.dedup();
        lines.retain(|line| !line.is_empty());
        lines.truncate(MAX_LINES);
        lines
    }

    /// A few words about each of the `wanted` declarations: its binding, or its offset in its own struct. A member that
    /// has several, in buffers with different rules, gets them all.
    pub fn labels(&self, wanted: &FxHashSet<Span>) -> FxHashMap<Span, String> {
        let mut layouts = Layouts::new(self.target);
        let mut budget = MAX_MEMBERS;
        let mut labels = FxHashMap::default();
        let mut offsets = FxHashMap::<Span, BTreeSet<u32>>::default();
        for (id, global) in &self.module.globals {
            if wanted.contains(&global.span) && !self.names.name(global.name).starts_with('$') {
                labels.extend(self.binding(id).filter(|text| !text.ends_with(IF_USED)).map(|text| (global.span, text)));
            }
            let Some(root) = self.contents(global) else { continue };
            self.visit_structs(&mut layouts, root, &mut budget, &mut |_, (region, _), members| {
                for (member, inner) in
                    members.iter().filter(|(member, _)| wanted.contains(&member.span) && !member.is_base)
                {
                    offsets.entry(member.span).or_default().insert(inner.offset - region.offset);
                }
            });
        }
        let spell = |offsets: BTreeSet<u32>| offsets.iter().map(u32::to_string).collect::<Vec<_>>().join(" or ");
        labels.extend(offsets.into_iter().map(|(span, offsets)| (span, format!("offset {}", spell(offsets)))));
        labels
    }

    /// Gives `visit` each struct within `root`, whether that is an element of an array, and its members.
    fn visit_structs(&self, layouts: &mut Layouts, root: (Region, bool), budget: &mut usize, visit: Visitor) {
        let mut pending = vec![root];
        while let Some((region, is_element)) = pending.pop().filter(|_| *budget > 0) {
            match self.module.types[region.ty] {
                Type::Array(ty, _) => pending.push((Region { ty, ..region }, true)),
                Type::Struct(id) => {
                    let offsets = layouts.offsets(&self.module.types, region.ty, region.rules);
                    let place = |(member, &offset): (&Member, &u32)| Region {
                        ty: member.ty,
                        order: member.order,
                        offset: region.offset.saturating_add(offset),
                        ..region
                    };
                    let members = &self.module.types.structs[id].members;
                    let members: Vec<_> = members.iter().zip(members.iter().zip(offsets).map(place)).collect();
                    *budget = budget.saturating_sub(members.len());
                    visit(layouts, (region, is_element), &members);
                    pending.extend(members.iter().map(|member| (member.1, false)));
                }
                _ => {}
            }
        }
    }

    /// Whether `item` is the struct that starts with the member `first`.
    fn is_struct(&self, item: Item, first: &Member) -> bool {
        let types = &self.unit.program.types;
        let Item::Type(ty) = item else { return false };
        let sema::Type::Struct(id) = types[ty] else { return false };
        types.structs[id].fields.first().is_some_and(|field| field.span == first.span)
    }

    /// What a buffer holds, and whether it holds an array of that.
    fn contents(&self, global: &Global) -> Option<(Region, bool)> {
        let layout = self.unit.context.options.spirv.layout;
        let region = |ty, rules, order| Region { ty, rules, order, offset: 0 };
        if matches!(global.storage, Storage::PushConstant | Storage::ShaderRecord) {
            return Some((region(global.ty, layout.storage_buffers(), global.order), false));
        }
        let (buffer, _) = hlslc_interface::direct3d::resource_of(&self.module.types, global.ty)?;
        let is_array = match buffer.kind.shape() {
            Shape::ConstantBuffer | Shape::TextureBuffer => false,
            Shape::StructuredBuffer => true,
            _ => return None,
        };
        let rules = if self.target == Target::Dxil { BufferLayout::Direct3d } else { layout }.rules_of(buffer);
        Some((region(buffer.element, rules, buffer.order), is_array))
    }

    fn extent(&self, layouts: &mut Layouts, Region { ty, rules, order, .. }: Region, is_element: bool) -> String {
        let types = &self.module.types;
        let layout = layouts.of(types, ty, rules, order);
        match types[ty] {
            _ if is_element => {
                format!("size {}, stride {}", layout.size, layouts.array_stride(types, ty, rules, order))
            }
            Type::Array(..) => format!("size {}, stride {}", layout.size, layout.stride),
            Type::Matrix { .. } => {
                let line = if order == MatrixOrder::RowMajor { "row" } else { "column" };
                format!("size {}, a {line} every {}", layout.size, layout.stride)
            }
            _ => format!("size {}", layout.size),
        }
    }

    fn binding(&self, id: hlslc_ir::GlobalId) -> Option<String> {
        match (&self.module.globals[id].storage, self.target) {
            (Storage::PushConstant, _) => Some("push constants".into()),
            (Storage::ShaderRecord, _) => Some("shader record".into()),
            (Storage::SpecializationConstant { id, .. }, _) => Some(format!("specialisation constant {id}")),
            (_, Target::Spirv) => {
                let assign = || {
                    Bindings::assign(&self.module, &Usage::default(), &self.unit.context.options.spirv.bindings).ok()
                };
                self.vulkan_bindings.get_or_init(assign).as_ref()?.resources[id]
                    .map(|slot| format!("set {}, binding {}", slot.set, slot.binding))
            }
            (_, Target::Dxil) => {
                let options = RegisterOptions { automatic_space: None, reserves_unused: false };
                let bindings =
                    assign_registers(&self.module, |other| other == id, options, &self.names, &mut Vec::new());
                let declared = *bindings.first()?;
                let built = (declared.first == Binding::OPEN).then(|| self.as_built(declared)).flatten();
                Some(register(&built.unwrap_or(declared)))
            }
        }
    }

    fn as_built(&self, declared: Binding) -> Option<Binding> {
        let name = self.names.name(self.module.globals[declared.global].name);
        let built =
            self.built.get_or_init(self.build).as_ref()?.bindings.iter().find(|binding| binding.name == name)?;
        Some(Binding { space: built.set?, first: built.binding?, ..declared })
    }
}

fn register(binding: &Binding) -> String {
    let letter = binding.class.letter();
    let Binding { first, space, count, .. } = *binding;
    match count {
        _ if first == Binding::OPEN => format!("the first free `{letter}` register, {IF_USED}"),
        1 => format!("register {letter}{first}, space {space}"),
        Binding::OPEN => format!("registers from {letter}{first} on, space {space}"),
        _ => format!("registers {letter}{first} to {letter}{}, space {space}", binding.last()),
    }
}
