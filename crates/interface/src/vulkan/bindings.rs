//! Gives every resource its descriptor set and binding.
//!
//! `[[vk::binding]]` comes first, then registers with their shifts; what remains takes the lowest free numbers in
//! declaration order. Unused resources take part, so that bindings do not depend on the optimiser.

use super::{BindingOptions, Slot};
use cranelift_entity::SecondaryMap;
use hlslc_ir::{GlobalId, Module, RegisterClass, ResourceBinding, ResourceKind, ResourceOrigin, Shape, Storage, Type};
use hlslc_source::{Diagnostic, Span};

/// What a module's code says about its resources.
#[derive(Debug, Clone, Default)]
pub struct Usage {
    /// The structured buffers whose counter is used, in the order of first use.
    pub counters: Vec<GlobalId>,
    /// The arrays that stand for the descriptor heaps, one for each type that is taken from them.
    pub heaps: Vec<GlobalId>,
}

#[derive(Debug, Clone, Default)]
pub struct Bindings {
    pub resources: SecondaryMap<GlobalId, Option<Slot>>,
    pub counters: SecondaryMap<GlobalId, Option<Slot>>,
}

/// Something that needs a slot.
#[derive(Clone, Copy)]
struct Request<'a> {
    global: GlobalId,
    span: Span,
    /// Absent for a type that is spelled out in SPIR-V.
    kind: Option<ResourceKind>,
    binding: &'a ResourceBinding,
    is_counter: bool,
    /// How many numbers it takes.
    count: u32,
    /// How many the earlier parts of the same struct take.
    offset: u32,
}

impl Request<'_> {
    fn set(&self, options: &BindingOptions) -> u32 {
        let set = match self.binding.vulkan_binding {
            Some((_, set)) => set,
            None => self.binding.register.and_then(|register| register.space),
        };
        set.unwrap_or(options.default_space)
    }

    fn register(&self) -> Option<(RegisterClass, u32)> {
        self.binding.register?.slot
    }

    /// The binding that the source asks for.
    fn explicit(&self, options: &BindingOptions) -> Option<u32> {
        if self.is_counter {
            return self.binding.counter_binding;
        }
        let from_register = || {
            let (class, number) = self.register()?;
            // The two halves of a combined sampler must meet in one slot.
            let class = if self.binding.is_combined_sampler { RegisterClass::ShaderResource } else { class };
            Some(number.wrapping_add(shift(options, class, self.set(options))))
        };
        let first = self.binding.vulkan_binding.map(|(binding, _)| binding).or_else(from_register)?;
        Some(first.wrapping_add(self.offset))
    }

    /// What `-fvk-auto-shift-bindings` adds.
    fn automatic_shift(&self, options: &BindingOptions, set: u32) -> u32 {
        let Some(kind) = self.kind.filter(|_| options.auto_shift && !self.is_counter) else { return 0 };
        match kind.shape() {
            Shape::AccelerationStructure | Shape::SubpassInput(_) => 0,
            _ => shift(options, kind.register_class(), set),
        }
    }
}

fn shift(options: &BindingOptions, class: RegisterClass, set: u32) -> u32 {
    let find = |space| options.shifts.iter().rfind(|shift| shift.class == class && shift.space == space);
    find(Some(set)).or_else(|| find(None)).map_or(0, |shift| shift.amount as u32)
}

/// The numbers that are taken, as sorted runs that do not touch: each one's first slot, and its end.
#[derive(Default)]
struct Taken(Vec<(Slot, u32)>);

impl Taken {
    fn take(&mut self, mut first: Slot, count: u32) {
        let mut end = first.binding.saturating_add(count);
        let from = self.0.partition_point(|&(start, end)| (start.set, end) < (first.set, first.binding));
        let to = self.0.partition_point(|&(start, _)| start <= Slot { binding: end, ..first });
        for (start, other_end) in self.0.drain(from..to) {
            (first, end) = (first.min(start), end.max(other_end));
        }
        self.0.insert(from, (first, end));
    }

    /// Takes the first free run of `count` numbers from `slot` on.
    fn take_free(&mut self, mut slot: Slot, count: u32) -> Slot {
        for &(start, end) in self.0.iter().filter(move |(start, _)| start.set == slot.set) {
            if start.binding < slot.binding.saturating_add(count) {
                slot.binding = slot.binding.max(end);
            }
        }
        self.take(slot, count);
        slot
    }
}

impl Bindings {
    pub fn assign(module: &Module, usage: &Usage, options: &BindingOptions) -> Result<Self, Diagnostic> {
        let requests = requests(module, usage, options);
        let mut bindings = Self::default();
        let mut taken = Taken::default();
        for slot in [options.resource_heap, options.sampler_heap, options.counter_heap].into_iter().flatten() {
            taken.take(slot, 1);
        }
        let mut open = Vec::new();
        for request in &requests {
            let slot = match request.explicit(options) {
                _ if !options.registers.is_empty() => mapped_slot(request, options)?,
                Some(binding) => Slot { set: request.set(options), binding },
                None => {
                    open.push(request);
                    continue;
                }
            };
            taken.take(slot, request.count);
            bindings.record(request, slot);
        }
        let mut whole = Slot { set: 0, binding: 0 };
        for (position, request) in open.iter().enumerate() {
            let fixed = options.globals.filter(|_| request.binding.origin == ResourceOrigin::LooseUniforms);
            let set = fixed.map_or(request.set(options), |slot| slot.set);
            let lowest = request.automatic_shift(options, set);
            if let Some(slot) = fixed {
                whole = Slot { set, binding: slot.binding.wrapping_add(lowest) };
            } else if request.offset == 0 {
                let last_part =
                    open[position + 1..].iter().take_while(|part| part.offset > 0).last().unwrap_or(request);
                whole =
                    taken.take_free(Slot { set, binding: lowest }, last_part.offset.saturating_add(last_part.count));
            }
            bindings.record(request, Slot { binding: whole.binding.wrapping_add(request.offset), ..whole });
        }
        bindings.assign_heaps(module, usage, options, &mut taken);
        Ok(bindings)
    }

    fn record(&mut self, request: &Request, slot: Slot) {
        let slots = if request.is_counter { &mut self.counters } else { &mut self.resources };
        slots[request.global] = Some(slot);
    }

    /// All arrays of one heap share a slot.
    fn assign_heaps(&mut self, module: &Module, usage: &Usage, options: &BindingOptions, taken: &mut Taken) {
        let is_sampler = |heap| elements(module, heap).0.is_some_and(|kind| kind.shape() == Shape::Sampler);
        let mut share = |slots: &mut SecondaryMap<_, _>, mut slot: Option<Slot>, belongs: &dyn Fn(GlobalId) -> bool| {
            for &heap in usage.heaps.iter().filter(|&&heap| belongs(heap)) {
                slots[heap] = Some(*slot.get_or_insert_with(|| taken.take_free(Slot { set: 0, binding: 0 }, 1)));
            }
        };
        if !options.has_native_heaps {
            share(&mut self.resources, options.resource_heap, &|heap| !is_sampler(heap));
            share(&mut self.resources, options.sampler_heap, &is_sampler);
        }
        share(&mut self.counters, options.counter_heap, &|heap| usage.counters.contains(&heap));
    }
}

/// A global's resource type and how many it holds. An unbounded array counts as one.
fn elements(module: &Module, global: GlobalId) -> (Option<ResourceKind>, u32) {
    let mut ty = module.globals[global].ty;
    let mut count = 1u32;
    loop {
        match module.types[ty] {
            Type::Array(element, length) => (ty, count) = (element, count.saturating_mul(length.unwrap_or(1))),
            Type::Resource(resource) => return (Some(resource.kind), count),
            _ => return (None, count),
        }
    }
}

/// In the order in which they are served.
fn requests<'a>(module: &'a Module, usage: &Usage, options: &BindingOptions) -> Vec<Request<'a>> {
    let request = |global| {
        let Storage::Resource(binding) = &module.globals[global].storage else { return None };
        let (kind, count) = elements(module, global);
        let span = module.globals[global].span;
        (!usage.heaps.contains(&global)).then_some(Request {
            global,
            span,
            kind,
            binding,
            is_counter: false,
            count,
            offset: 0,
        })
    };
    let counter = |request: Request<'a>| Request { is_counter: true, count: 1, offset: 0, ..request };
    let is_part = |request: Request| matches!(request.binding.origin, ResourceOrigin::Part { .. });
    let always_counts = |request: &Request| {
        matches!(request.kind, Some(ResourceKind::AppendStructuredBuffer | ResourceKind::ConsumeStructuredBuffer))
    };
    // One struct of resources is enough for DXC to leave room for every element of every array.
    let spreads_arrays = options.flatten_arrays || module.globals.keys().filter_map(request).any(is_part);
    let mut requests = Vec::new();
    // A struct with registers of several classes counts its parts in each.
    let mut parts_ends = [0u32; 4];
    for mut request in module.globals.keys().filter_map(request) {
        request.count = if spreads_arrays { request.count } else { 1 };
        if !matches!(request.binding.origin, ResourceOrigin::Part { first } if first != request.global) {
            parts_ends = [0; 4];
        }
        let class = request.register().filter(|_| request.binding.vulkan_binding.is_none());
        let end = &mut parts_ends[class.map_or(0, |(class, _)| class as usize)];
        (request.offset, *end) = (*end, end.saturating_add(request.count));
        requests.push(request);
        requests.extend(always_counts(&request).then(|| counter(request)));
    }
    requests.extend(usage.counters.iter().copied().filter_map(request).filter(|it| !always_counts(it)).map(counter));
    requests
}

/// The slot that `-fvk-bind-register` gives.
fn mapped_slot(request: &Request, options: &BindingOptions) -> Result<Slot, Diagnostic> {
    let error = |message| Diagnostic::error(request.span, message);
    if request.binding.origin == ResourceOrigin::LooseUniforms {
        return options.globals.ok_or_else(|| error("with -fvk-bind-register, $Globals needs -fvk-bind-globals"));
    }
    if request.is_counter {
        return Err(error("-fvk-bind-register cannot bind a buffer's counter"));
    }
    let register =
        request.register().ok_or_else(|| error("with -fvk-bind-register, every resource needs a register"))?;
    let space = request.binding.register.and_then(|register| register.space).unwrap_or(options.default_space);
    let entry =
        options.registers.iter().rfind(|entry| (entry.class, entry.register) == register && entry.space == space);
    let slot = entry.ok_or_else(|| error("no -fvk-bind-register names this resource's register"))?.slot;
    Ok(Slot { binding: slot.binding.wrapping_add(request.offset), ..slot })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_runs_fill_gaps_that_are_wide_enough() {
        let slot = |set, binding| Slot { set, binding };
        let mut taken = Taken::default();
        for (first, count) in [(slot(0, 1), 1), (slot(0, 4), 2), (slot(1, 0), 1), (slot(0, 5), 2)] {
            taken.take(first, count);
        }
        assert_eq!(taken.take_free(slot(0, 0), 3), slot(0, 7));
        assert_eq!(taken.take_free(slot(0, 0), 2), slot(0, 2));
        assert_eq!(taken.take_free(slot(0, 0), 1), slot(0, 0));
        assert_eq!(taken.take_free(slot(0, 0), 1), slot(0, 10));
        assert_eq!(taken.take_free(slot(1, 0), 1), slot(1, 1));
        assert_eq!(taken.take_free(slot(1, 20), 1), slot(1, 20));
    }
}
