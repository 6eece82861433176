//! Dead-code elimination, of the *aggressive* kind: everything is dead until an effect is shown to depend on it.
//!
//! Marking starts from stores, other effects and returns. An instruction needs its operands and the construct that it is
//! in. A construct needs its condition and the jumps to its labels, a label's parameter needs its arguments, and a
//! variable needs the stores to it. Whatever has no mark in the end is removed, whole loops included.
//!
//! Marks are kept for each component of a vector, so the work for an unread one goes too:
//!
//! ```text
//! v = construct(a, sample(..))              v = construct(a, undefined)
//! w = v * 2                          =>     w = v * 2
//! store out, extract w 0                    store out, extract w 0
//! ```

mod keep;
mod salvage;
mod shared;

use crate::coherence::{may_be_coherent, resource_behind};
use crate::graph::{Graph, labels_of, selector_of, variable_of};
use crate::{Options, TargetDescription};
use cranelift_entity::EntityRef;
use hlslc_ir::{
    Components, Constant, ConstructKind, Effects, Family, Function, FunctionId, GlobalId, Inst, InstId, LabelId, List,
    Module, Op, Scalar, Storage, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

/// A bit for each of the first components or rows that is read. The last bit stands for all the others too.
type Mask = u8;
const ALL: Mask = Mask::MAX;

fn bit(index: u32) -> Mask {
    1 << index.min(Mask::BITS - 1)
}

bitflags::bitflags! {
    /// What is left in a function that another pass has to deal with.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Leftovers: u8 {
        const VARIABLE = 1;
        const LOOP = 2;
        /// A select or a label parameter that is a resource.
        const RESOURCE_CHOICE = 4;
        const PRECISE = 8;
        /// An op that evaluates an input.
        const INTERPOLANT = 16;
    }
}

pub fn eliminate(module: &mut Module, id: FunctionId, options: &Options) -> Leftovers {
    let target = options.target;
    let function = &module.functions[id];
    let graph = Graph::of(function);
    let drops_shared = options.optimize && target.drops_unread_groupshared;
    let unread = if drops_shared { shared::stores(module, id, &graph) } else { FxHashMap::default() };
    let live = vec![0; function.insts.len()];
    let mut marker = Marker { module, target, function, graph: &graph, live, pending: Vec::new(), unread };
    marker.mark_effects();
    let live = if module.debug.is_empty() {
        marker.live
    } else {
        if !options.optimize {
            keep::keep_noted(&mut marker, id);
        }
        let exact = marker.exact_components();
        let mut live = marker.live;
        crate::edit(module, id, |builder| salvage::salvage(builder, options, &graph, &exact, &mut live));
        live
    };
    let mut remover = Remover { module, id, live: &live, leftovers: Leftovers::empty() };
    remover.remove(&graph);
    remover.leftovers
}

struct Marker<'a> {
    target: &'a TargetDescription,
    module: &'a Module,
    function: &'a Function,
    graph: &'a Graph,
    live: Vec<Mask>,
    pending: Vec<InstId>,
    /// The stores to groupshared variables that nothing live has named yet.
    unread: FxHashMap<GlobalId, Vec<InstId>>,
}

impl Marker<'_> {
    fn mark_effects(&mut self) {
        let Self { function, graph, .. } = *self;
        for &(region, owner) in &graph.regions {
            for &inst in &function.regions[region].insts {
                let is_needed = match function.insts[inst].op {
                    Op::Store => {
                        variable_of(function, inst).is_none() && !self.is_idle_store(inst) && !self.is_unread(inst)
                    }
                    // Without it, control would reach the end of a region that has no way on.
                    Op::Control => {
                        let construct = function.construct(inst);
                        matches!(construct.kind, ConstructKind::Loop { .. })
                            && graph.incoming(construct.merge).next().is_none()
                    }
                    Op::Load | Op::TexelLoad if owner.is_some() => {
                        self.keep_waiting_loop(inst);
                        false
                    }
                    op => matches!(op.effects(), Effects::Writes | Effects::Synchronizes),
                };
                if is_needed {
                    self.need(inst.into(), ALL);
                }
            }
            if let Terminator::Return(value) = function.regions[region].terminator {
                self.need(value, ALL);
                self.need_construct(owner);
            }
        }
        while let Some(inst) = self.pending.pop() {
            self.need_construct(graph.owner(inst));
            self.mark_operands(inst);
        }
    }

    /// A loop that does nothing but read coherent memory is waiting for another group.
    fn keep_waiting_loop(&mut self, read: InstId) {
        let Self { function, graph, .. } = *self;
        if may_be_coherent(self.module, function, resource_behind(function, function.operands(read)[0])) {
            let mut around = std::iter::successors(graph.owner(read), |&control| graph.owner(control));
            self.need_construct(
                around.find(|&control| matches!(function.construct(control).kind, ConstructKind::Loop { .. })),
            );
        }
    }

    /// Whether a store gives an output no value, on a target where the output can then stay untouched.
    fn is_idle_store(&self, store: InstId) -> bool {
        let &[pointer, value] = self.function.operands(store) else { unreachable!("a store has two operands") };
        match self.module.constants.get(value) {
            _ if self.target.needs_every_output => false,
            Some(Constant::Undefined) => true,
            Some(Constant::Unset) => {
                let global = self.module.global_behind(self.function, pointer);
                global.is_some_and(|global| matches!(self.module.globals[global].storage, Storage::Output(_)))
            }
            _ => false,
        }
    }

    fn is_unread(&self, store: InstId) -> bool {
        let global = || self.module.global_behind(self.function, self.function.operands(store)[0]);
        !self.unread.is_empty() && global().is_some_and(|global| self.unread.contains_key(&global))
    }

    fn need_stores_at(&mut self, constant: Value) {
        if !self.unread.is_empty()
            && let Some(Constant::Address(global)) = self.module.constants.get(constant)
        {
            for store in self.unread.remove(global).unwrap_or_default() {
                self.need(store.into(), ALL);
            }
        }
    }

    fn need(&mut self, value: Value, mask: Mask) {
        let Some(inst) = value.as_inst() else { return self.need_stores_at(value) };
        let live = &mut self.live[inst.index()];
        if mask & !*live != 0 {
            *live |= mask;
            self.pending.push(inst);
        }
    }

    fn need_construct(&mut self, control: Option<InstId>) {
        self.need(control.map_or(Value::ABSENT, Value::from), ALL);
    }

    fn mark_operands(&mut self, id: InstId) {
        let Self { function, graph, module, .. } = *self;
        let inst = &function.insts[id];
        let operands = function.operands(id);
        let mask = self.live[id.index()];
        match inst.op {
            Op::Parameter => {
                let mask = if self.target.reflects_dead_values { ALL } else { mask };
                for argument in graph.arguments(function, id) {
                    self.need(argument, mask);
                }
            }
            Op::Variable => {
                for store in graph.stores(id) {
                    self.need(store.into(), ALL);
                }
            }
            Op::Control => {
                self.need(selector_of(function, id).unwrap_or(Value::ABSENT), ALL);
                for jump in labels_of(function, id).flat_map(|label| graph.incoming(label)) {
                    self.need_construct(jump.from);
                }
            }
            Op::Extract => self.need_part(operands[0], bit(inst.immediate)),
            Op::Swizzle => {
                let read = (0..module.types.element_count(inst.ty).unwrap_or(0)).filter(|&at| mask & bit(at) != 0);
                self.need_part(operands[0], read.fold(0, |all, at| all | bit(Components(inst.immediate).get(at))));
            }
            Op::Construct => {
                for (at, &element) in operands.iter().enumerate() {
                    if mask & bit(at as u32) != 0 {
                        self.need(element, ALL);
                    }
                }
            }
            _ if self.keeps_components_apart(inst) => {
                for &operand in operands {
                    self.need_part(operand, mask);
                }
            }
            _ => {
                for &operand in operands {
                    self.need(operand, ALL);
                }
            }
        }
    }

    /// Whether a component of the result needs only the same component of each operand.
    fn keeps_components_apart(&self, inst: &Inst) -> bool {
        let types = &self.module.types;
        match inst.op {
            _ if matches!(types[inst.ty], Type::Scalar(_)) => false,
            // An undefined integer divisor is not harmless, even in a component that nothing reads.
            Op::Divide | Op::Remainder => types.scalar_of(inst.ty).is_some_and(Scalar::is_float),
            op => op.is_component_wise() || matches!(op, Op::Select | Op::Precise | Op::NonUniform),
        }
    }

    /// A scalar has no parts.
    fn need_part(&mut self, value: Value, mask: Mask) {
        let Some(inst) = self.function.definition(value) else { return };
        self.need(value, if matches!(self.module.types[inst.ty], Type::Scalar(_)) { ALL } else { mask });
    }
}

struct Remover<'a> {
    module: &'a mut Module,
    id: FunctionId,
    live: &'a [Mask],
    leftovers: Leftovers,
}

impl Remover<'_> {
    fn remove(&mut self, graph: &Graph) {
        let live = self.live;
        let is_live = |inst: &InstId| live[inst.index()] != 0;
        let regions = || graph.regions.iter().filter(|(_, owner)| owner.as_ref().is_none_or(is_live));
        let mut labels = Vec::new();
        for &(id, _) in regions() {
            let mut region = std::mem::take(&mut self.module.functions[self.id].regions[id]);
            region.insts.retain(is_live);
            for &inst in &region.insts {
                self.trim(inst, &mut labels);
            }
            if let Terminator::Jump(label, arguments) = &mut region.terminator {
                *arguments = self.live_arguments(*label, *arguments);
            }
            self.module.functions[self.id].regions[id] = region;
        }
        let function = &mut self.module.functions[self.id];
        for label in labels {
            let parameters = &mut function.labels[label].parameters;
            parameters.retain(|parameter| is_live(parameter));
            let is_resource = |&parameter: &InstId| self.module.types.is_handle(function.insts[parameter].ty);
            if parameters.iter().any(is_resource) {
                self.leftovers |= Leftovers::RESOURCE_CHOICE;
            }
        }
    }

    /// Drops a live instruction's dead operands, and notes what it is.
    fn trim(&mut self, id: InstId, labels: &mut Vec<LabelId>) {
        let Module { functions, constants, types, .. } = &mut *self.module;
        let function = &mut functions[self.id];
        let inst = function.insts[id];
        match inst.op {
            Op::Construct if self.live[id.index()] != ALL => {
                for (at, element) in function.list_mut(inst.operands).iter_mut().enumerate() {
                    if element.as_inst().is_some_and(|element| self.live[element.index()] == 0) {
                        *element = constants.undefined(types.element(inst.ty, at as u32));
                    }
                }
            }
            Op::Control => {
                labels.extend(labels_of(function, id));
                self.trim_construct(id);
            }
            Op::Variable => self.leftovers |= Leftovers::VARIABLE,
            Op::Precise => self.leftovers |= Leftovers::PRECISE,
            Op::Select if types.is_handle(inst.ty) => self.leftovers |= Leftovers::RESOURCE_CHOICE,
            op if op.family() == Family::Pixel && op.evaluates_input() => self.leftovers |= Leftovers::INTERPOLANT,
            _ => {}
        }
    }

    fn trim_construct(&mut self, id: InstId) {
        let function = &mut self.module.functions[self.id];
        let operands = function.insts[id].operands;
        match &mut function.construct_mut(id).kind {
            &mut ConstructKind::Loop { header, .. } => {
                self.leftovers |= Leftovers::LOOP;
                let operands = self.live_arguments(header, operands);
                self.module.functions[self.id].insts[id].operands = operands;
            }
            ConstructKind::Switch { cases } => {
                let mut cases = std::mem::take(cases);
                for case in &mut cases {
                    case.arguments = self.live_arguments(case.label, case.arguments);
                }
                self.module.functions[self.id].construct_mut(id).kind = ConstructKind::Switch { cases };
            }
            ConstructKind::If { .. } | ConstructKind::Scope { .. } => {}
        }
    }

    fn live_arguments(&mut self, label: LabelId, arguments: List) -> List {
        let function = &mut self.module.functions[self.id];
        let mut kept = 0;
        for at in 0..function.labels[label].parameters.len() {
            if self.live[function.labels[label].parameters[at].index()] != 0 {
                function.list_mut(arguments).copy_within(at..=at, kept);
                kept += 1;
            }
        }
        arguments.truncated(kept)
    }
}
