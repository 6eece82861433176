//! Gives each resource that the code uses a range of registers.
//!
//! Declared registers are taken first. Each other resource then gets the first gap in its class and space that is long
//! enough, in the order of [`listing_order`]. Unlike on Vulkan, a resource that the code does not use takes no part.
//!
//! ```hlsl
//! Texture2D pair[2];                // t2 and t3, since the gap at t0 is too short
//! Texture2D fixed : register(t1);
//! Texture2D single;                 // t0
//! ```

use hlslc_ir::{
    GlobalId, Module, RegisterClass, Resource, ResourceBinding, ResourceOrigin, Shape, Storage, Type, TypeId, Types,
};
use hlslc_source::{Code, Diagnostic, Interner};
use std::collections::BTreeMap;

/// The registers of one resource, or array of resources.
#[derive(Debug, Clone, Copy)]
pub struct Binding {
    pub global: GlobalId,
    pub resource: Resource,
    pub class: RegisterClass,
    /// Its place among the bindings of its class.
    pub id: u32,
    /// [`Binding::OPEN`] if a library leaves it to the linker.
    pub space: u32,
    /// Likewise.
    pub first: u32,
    /// [`Binding::OPEN`] for an unbounded array.
    pub count: u32,
}

impl Binding {
    pub const OPEN: u32 = u32::MAX;

    /// The last register, or [`Binding::OPEN`].
    pub fn last(&self) -> u32 {
        if self.count == Self::OPEN { Self::OPEN } else { self.first.wrapping_add(self.count).wrapping_sub(1) }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct RegisterOptions {
    /// Where resources without a register go. With `None` they get none.
    pub automatic_space: Option<u32>,
    /// Whether unused resources keep their explicit registers from automatic assignment.
    pub reserves_unused: bool,
}

/// The resource that `ty` is or is an array of, and how many there are ([`Binding::OPEN`] if unbounded).
pub fn resource_of(types: &Types, mut ty: TypeId) -> Option<(Resource, u32)> {
    let mut count = 1u32;
    loop {
        match types[ty] {
            Type::Array(element, length) => (ty, count) = (element, count.saturating_mul(length.unwrap_or(u32::MAX))),
            Type::Resource(resource) => return Some((resource, count)),
            _ => return None,
        }
    }
}

/// The bindings of the used resources: constant buffers, samplers, shader resources, then unordered-access views.
pub fn assign_registers(
    module: &Module,
    is_used: impl Fn(GlobalId) -> bool,
    options: RegisterOptions,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Binding> {
    let mut taken = Taken::default();
    let mut bindings = declared_bindings(module, |global| options.reserves_unused || is_used(global));
    let unused: Vec<_> = bindings.extract_if(.., |binding| !is_used(binding.global)).collect();
    bindings.sort_by_key(|binding| listing_order(module, binding));
    for class in bindings.chunk_by_mut(|a, b| a.class == b.class) {
        class.iter_mut().zip(0..).for_each(|(binding, id)| binding.id = id);
    }

    let error = |span, message: String| Diagnostic::error(span, message).with_code(Code::Binding);
    let name = |global: GlobalId| names.name(module.globals[global].name);
    for binding in bindings.iter().filter(|binding| binding.first != Binding::OPEN) {
        let span = module.globals[binding.global].span;
        if binding.last() < binding.first {
            let message = format!("'{}' runs past the last register", name(binding.global));
            diagnostics.push(error(span, message));
        } else if let Some(other) = taken.overlap(binding) {
            let message = format!(
                "the registers of '{}' overlap those of '{}' in space {}",
                name(binding.global),
                name(other),
                binding.space
            );
            diagnostics.push(error(span, message).with_note(module.globals[other].span, "declared here"));
        } else {
            taken.insert(binding);
        }
    }
    let Some(automatic_space) = options.automatic_space else { return bindings };
    unused.iter().filter(|binding| binding.first != Binding::OPEN).for_each(|binding| taken.insert(binding));
    for binding in bindings.iter_mut().filter(|binding| binding.first == Binding::OPEN) {
        if binding.space == Binding::OPEN {
            binding.space = automatic_space;
        }
        match taken.first_gap(binding) {
            Some(first) => {
                binding.first = first;
                taken.insert(binding);
            }
            None => {
                let message = format!("no register in space {} is free for '{}'", binding.space, name(binding.global));
                let help = "an unbounded array takes all later registers: give it a space of its own";
                diagnostics.push(error(module.globals[binding.global].span, message).with_help(help));
            }
        }
    }
    bindings
}

/// `$Globals` leads the constant buffers. The members of structs follow other resources, those of blocks follow them,
/// and texture buffers come last.
fn listing_order(module: &Module, binding: &Binding) -> (u8, u8) {
    let class = match binding.class {
        RegisterClass::ConstantBuffer => 0,
        RegisterClass::Sampler => 1,
        RegisterClass::ShaderResource => 2,
        RegisterClass::UnorderedAccess => 3,
    };
    let place = match &module.globals[binding.global].storage {
        Storage::Resource(declared) if declared.origin == ResourceOrigin::LooseUniforms => 0,
        _ if binding.resource.kind.shape() == Shape::TextureBuffer => 4,
        Storage::Resource(declared) if declared.is_in_block => 3,
        Storage::Resource(declared) if matches!(declared.origin, ResourceOrigin::Part { .. }) => 2,
        _ => 1,
    };
    (class, place)
}

/// What the source says of each wanted resource.
fn declared_bindings(module: &Module, is_wanted: impl Fn(GlobalId) -> bool) -> Vec<Binding> {
    let mut bindings = Vec::new();
    // The parts of a struct count on from its register, each class by itself.
    let mut part_offsets = [0u32; 4];
    let mut previous_origin = ResourceOrigin::Variable;
    let mut resources: Vec<_> = module.resources().collect();
    resources.sort_by_key(|&(global, declared)| declared.element_of.unwrap_or(global));
    for (global, declared) in resources {
        let Some((resource, count)) = resource_of(&module.types, module.globals[global].ty) else { continue };
        let class = resource.kind.register_class();
        if !matches!(declared.origin, ResourceOrigin::Part { .. }) || declared.origin != previous_origin {
            part_offsets = [0; 4];
        }
        previous_origin = declared.origin;
        let offset = part_offsets[class as usize];
        part_offsets[class as usize] = offset.saturating_add(count);
        if is_wanted(global) {
            let (space, first) = declared_register(declared, class);
            bindings.push(Binding {
                global,
                resource,
                class,
                id: 0,
                space,
                first: first.saturating_add(offset),
                count,
            });
        }
    }
    bindings
}

fn declared_register(declared: &ResourceBinding, class: RegisterClass) -> (u32, u32) {
    let space = if declared.origin == ResourceOrigin::LooseUniforms { 0 } else { Binding::OPEN };
    let Some(register) = declared.register else { return (space, Binding::OPEN) };
    match register.slot {
        Some((written, _)) if written != class && matches!(declared.origin, ResourceOrigin::Part { .. }) => {
            (Binding::OPEN, Binding::OPEN)
        }
        Some((_, first)) => (register.space.unwrap_or(0), first),
        None => (register.space.unwrap_or(Binding::OPEN), Binding::OPEN),
    }
}

/// The ranges in use, by class, space and first register.
#[derive(Default)]
struct Taken {
    ranges: BTreeMap<(RegisterClass, u32, u32), (u32, GlobalId)>,
    /// Every register below this one is in use, so a search can start here.
    full_below: BTreeMap<(RegisterClass, u32), u32>,
}

impl Taken {
    fn insert(&mut self, binding: &Binding) {
        let range = self.ranges.entry((binding.class, binding.space, binding.first)).or_insert((0, binding.global));
        range.0 = range.0.max(binding.last());
    }

    fn overlap(&self, binding: &Binding) -> Option<GlobalId> {
        let Binding { class, space, first, .. } = *binding;
        let (_, &(last, other)) = self.ranges.range((class, space, 0)..=(class, space, binding.last())).next_back()?;
        (last >= first).then_some(other)
    }

    fn first_gap(&mut self, binding: &Binding) -> Option<u32> {
        let Binding { class, space, count, .. } = *binding;
        let full_below = self.full_below.entry((class, space)).or_default();
        let mut candidate = *full_below;
        for (&(.., first), &(last, _)) in self.ranges.range((class, space, candidate)..=(class, space, u32::MAX)) {
            if count != Binding::OPEN && first.saturating_sub(candidate) >= count {
                break;
            }
            if first <= *full_below {
                *full_below = last.saturating_add(1).max(*full_below);
            }
            candidate = candidate.max(last.checked_add(1)?);
        }
        let fits = count == Binding::OPEN || candidate.checked_add(count).is_some();
        (fits && candidate != Binding::OPEN).then_some(candidate)
    }
}
