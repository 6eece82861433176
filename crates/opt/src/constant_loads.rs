//! Moves a load from a constant buffer out of loops, and out of the branches that each repeat it.
//!
//! Value numbering merges two loads only if one dominates the other. A helper that is called ten times, and reads a
//! constant under a condition, would otherwise wait for memory ten times:
//!
//! ```text
//! c = load camera.is_flat                   c = load camera.is_flat
//! if c { f(load camera.far) }         =>    far = load camera.far
//! if c { g(load camera.far) }               if c { f(far) }
//!                                           if c { g(far) }
//! ```
//!
//! A condition may be what keeps a shader from reading a buffer that is not bound, or past the part that is. So a load
//! goes no further out than to where the code has already read its *record*: the innermost array element that it is in,
//! or else the whole buffer.

use crate::replacements::Replacements;
use hlslc_ir::{
    Builder, ConstructKind, Function, InstId, Module, Op, RegionId, ResourceKind, Storage, Type, Value, Values,
};
use rustc_hash::FxHashMap;

pub fn gather(builder: &mut Builder) {
    if builder.function.constructs.is_empty() {
        return;
    }
    let mut finder = Finder {
        module: builder.module,
        function: &builder.function,
        open: Vec::new(),
        first_reads: FxHashMap::default(),
        fields: Vec::new(),
        field_numbers: FxHashMap::default(),
    };
    finder.region(Function::BODY, 0);
    let fields = finder.fields;
    load_early(builder, &fields);
}

/// A region that is being read, and the instruction that it has come to.
#[derive(Clone, Copy)]
struct Place {
    region: RegionId,
    inst: InstId,
}

/// The loads of one field of a record that follow one first read of that record.
struct Field {
    record: Value,
    /// The indices that lead from the record to the field, innermost first.
    path: Values,
    loads: Vec<Place>,
    /// The places around the first load, from the region of the record's first read inwards. The list is cut back until
    /// its last region holds every load and is in no further loop.
    around_first: Vec<Place>,
}

/// The read of a record that no other dominates.
#[derive(Clone, Copy)]
struct FirstRead {
    place: Place,
    /// How many regions are around its own.
    depth: usize,
}

struct Finder<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Outermost first.
    open: Vec<Place>,
    first_reads: FxHashMap<Value, FirstRead>,
    fields: Vec<Field>,
    /// The place in `fields`, by the record's first read and the field's path.
    field_numbers: FxHashMap<(InstId, Values), usize>,
}

impl Finder<'_> {
    fn region(&mut self, region: RegionId, depth: usize) {
        let function = self.function;
        for &inst in &function.regions[region].insts {
            let op = function.insts[inst].op;
            if op != Op::Control && op != Op::Load {
                continue;
            }
            self.open.truncate(depth);
            self.open.push(Place { region, inst });
            if op == Op::Load {
                self.load(Place { region, inst }, depth);
                continue;
            }
            for inner in function.construct(inst).kind.regions() {
                self.region(inner, depth + 1);
            }
        }
    }

    fn load(&mut self, place: Place, depth: usize) {
        let pointer = self.function.operands(place.inst)[0];
        if self.module.types.scalar_of(self.function.insts[place.inst].ty).is_none() || !self.is_in_constants(pointer) {
            return;
        }
        let (record, path) = self.record_of(pointer);
        let own = FirstRead { place, depth };
        let first = self.first_reads.entry(record).or_insert(own);
        if self.open.get(first.depth).is_none_or(|open| open.region != first.place.region) {
            *first = own;
        }
        let around = &self.open[first.depth..];
        let number = *self.field_numbers.entry((first.place.inst, path.clone())).or_insert(self.fields.len());
        if number == self.fields.len() {
            let outermost_loop = around.iter().position(|place| is_loop(self.function, place.inst));
            let kept = outermost_loop.map_or(around.len(), |at| at + 1);
            self.fields.push(Field { record, path, loads: Vec::new(), around_first: around[..kept].to_vec() });
        }
        let field = &mut self.fields[number];
        let shared = field.around_first.iter().zip(around).take_while(|(x, y)| x.region == y.region).count();
        field.around_first.truncate(shared);
        field.loads.push(place);
    }

    fn is_in_constants(&self, pointer: Value) -> bool {
        if let Some(&[buffer]) = self.function.operands_if(Op::BufferContents, self.function.root_of(pointer)) {
            let ty = self.module.types[self.module.type_of(self.function, buffer)];
            return matches!(ty, Type::Resource(resource) if resource.kind == ResourceKind::ConstantBuffer);
        }
        let global = self.module.global_behind(self.function, pointer);
        global.is_some_and(|global| matches!(self.module.globals[global].storage, Storage::PushConstant))
    }

    /// The pointer to the record, and the constant indices that lead on from it, innermost first.
    fn record_of(&self, mut pointer: Value) -> (Value, Values) {
        let types = &self.module.types;
        let mut path = Values::new();
        while let Some(&[base, index]) = self.function.operands_if(Op::Access, pointer)
            && index.as_constant().is_some()
            && let Some(outer) = types.pointee(self.module.type_of(self.function, base))
            && !matches!(types[outer], Type::Array(..))
        {
            path.push(index);
            pointer = base;
        }
        (pointer, path)
    }
}

fn is_loop(function: &Function, inst: InstId) -> bool {
    function.insts[inst].op == Op::Control && matches!(function.construct(inst).kind, ConstructKind::Loop { .. })
}

/// Replaces the loads of each field by one at the place that has been found for it, unless its first load is there.
fn load_early(builder: &mut Builder, fields: &[Field]) {
    let mut early: FxHashMap<InstId, Vec<InstId>> = FxHashMap::default();
    let mut replacements = Replacements::default();
    let mut changed = Vec::new();
    let scratch = builder.new_region();
    builder.region = scratch;
    for field in fields {
        let place = field.around_first[field.around_first.len() - 1];
        if place.inst == field.loads[0].inst {
            continue;
        }
        builder.span = builder.function.insts[place.inst].span;
        builder.scope = builder.function.insts[place.inst].scope;
        let pointer = field.path.iter().rev().fold(field.record, |outer, &index| builder.access(outer, index));
        let value = builder.load(pointer);
        early.entry(place.inst).or_default().append(&mut builder.function.regions[scratch].insts);
        changed.push(place.region);
        for load in &field.loads {
            replacements.add(load.inst, value);
            changed.push(load.region);
        }
    }
    changed.sort_unstable_by_key(|region| region.as_u32());
    changed.dedup();
    for region in changed {
        let insts = &mut builder.function.regions[region].insts;
        insts.retain(|&inst| replacements.resolve(inst.into()) == inst.into());
        let with_early = |&inst: &InstId| early.remove(&inst).into_iter().flatten().chain([inst]);
        *insts = insts.iter().flat_map(with_early).collect();
    }
    replacements.apply(&mut builder.function);
}
