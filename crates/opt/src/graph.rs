//! The links that the IR leaves out, for passes that follow values backwards.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use hlslc_ir::{ConstructKind, Function, InstId, LabelId, List, Op, RegionId, Terminator, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A list for each key, all in one array.
struct Chains<K: EntityRef, T> {
    heads: SecondaryMap<K, u32>,
    /// Each item with the number of the one before it, counted from 1.
    links: Vec<(T, u32)>,
}

impl<K: EntityRef, T: Copy> Chains<K, T> {
    fn new(keys: usize) -> Self {
        Self { heads: SecondaryMap::with_capacity(keys), links: Vec::with_capacity(2 * keys) }
    }

    fn push(&mut self, key: K, item: T) {
        self.links.push((item, self.heads[key]));
        self.heads[key] = self.links.len() as u32;
    }

    fn get(&self, key: K) -> impl Iterator<Item = T> {
        let link = |number: u32| number.checked_sub(1).map(|at| self.links[at as usize]);
        std::iter::successors(link(self.heads[key]), move |&(_, before)| link(before)).map(|(item, _)| item)
    }
}

/// One way into a label.
#[derive(Debug, Clone, Copy)]
pub struct Incoming {
    pub arguments: List,
    /// The innermost construct that has to run for control to come this way.
    pub from: Option<InstId>,
}

pub struct Graph {
    /// The regions in use, outer ones first, each with the instruction that holds it.
    pub regions: Vec<(RegionId, Option<InstId>)>,
    /// For an instruction, the construct that it is in; for a label's parameter, the label's construct.
    owners: Vec<PackedOption<InstId>>,
    /// The label and the position of each parameter of a label.
    places: FxHashMap<InstId, (LabelId, u32)>,
    incoming: Chains<LabelId, Incoming>,
    stores: Chains<InstId, InstId>,
}

impl Graph {
    pub fn of(function: &Function) -> Self {
        let mut graph = Self {
            regions: vec![(Function::BODY, None)],
            owners: vec![None.into(); function.insts.len()],
            places: FxHashMap::with_capacity_and_hasher(
                function.labels.values().map(|label| label.parameters.len()).sum(),
                FxBuildHasher,
            ),
            incoming: Chains::new(function.labels.len()),
            stores: Chains::new(0),
        };
        let mut next = 0;
        while let Some(&(region, owner)) = graph.regions.get(next) {
            next += 1;
            for &inst in &function.regions[region].insts {
                graph.owners[inst.index()] = owner.into();
                match function.insts[inst].op {
                    Op::Control => graph.add_construct(function, inst),
                    Op::Store if let Some(variable) = variable_of(function, inst) => graph.stores.push(variable, inst),
                    _ => {}
                }
            }
            if let Terminator::Jump(label, arguments) = function.regions[region].terminator {
                graph.incoming.push(label, Incoming { arguments, from: owner });
            }
        }
        graph
    }

    fn add_construct(&mut self, function: &Function, inst: InstId) {
        let kind = &function.construct(inst).kind;
        let from = Some(inst);
        self.regions.extend(kind.regions().into_iter().map(|region| (region, from)));
        for label in labels_of(function, inst) {
            for (at, &parameter) in function.labels[label].parameters.iter().enumerate() {
                self.owners[parameter.index()] = inst.into();
                self.places.insert(parameter, (label, at as u32));
            }
        }
        match kind {
            &ConstructKind::Loop { header, .. } => {
                self.incoming.push(header, Incoming { arguments: function.insts[inst].operands, from });
            }
            ConstructKind::Switch { cases } => {
                for case in cases {
                    self.incoming.push(case.label, Incoming { arguments: case.arguments, from });
                }
            }
            ConstructKind::If { .. } | ConstructKind::Scope { .. } => {}
        }
    }

    pub fn owner(&self, inst: InstId) -> Option<InstId> {
        self.owners[inst.index()].expand()
    }

    pub fn incoming(&self, label: LabelId) -> impl Iterator<Item = Incoming> {
        self.incoming.get(label)
    }

    /// The ways into a parameter's label; none for a function's parameter.
    pub fn ways_to(&self, parameter: InstId) -> impl Iterator<Item = Incoming> {
        self.places.get(&parameter).into_iter().flat_map(|&(label, _)| self.incoming(label))
    }

    /// The values that a label's parameter gets; none for a function's.
    pub fn arguments(&self, function: &Function, parameter: InstId) -> impl Iterator<Item = Value> {
        let place = self.places.get(&parameter).into_iter();
        place.flat_map(move |&(label, at)| {
            self.incoming(label).map(move |way| function.list(way.arguments)[at as usize])
        })
    }

    pub fn stores(&self, variable: InstId) -> impl Iterator<Item = InstId> {
        self.stores.get(variable)
    }

    /// Every instruction that is in a region in use.
    pub fn insts<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = InstId> {
        self.regions.iter().flat_map(|&(region, _)| function.regions[region].insts.iter().copied())
    }
}

/// The variable that a store writes, if it writes one.
pub fn variable_of(function: &Function, store: InstId) -> Option<InstId> {
    function.root_of(function.operands(store)[0]).as_inst().filter(|&root| function.insts[root].op == Op::Variable)
}

/// A construct's merge and its other labels.
pub fn labels_of(function: &Function, control: InstId) -> impl Iterator<Item = LabelId> {
    let construct = function.construct(control);
    let (looping, cases) = match &construct.kind {
        &ConstructKind::Loop { header, next, .. } => (Some([header, next]), &[][..]),
        ConstructKind::Switch { cases } => (None, &cases[..]),
        ConstructKind::If { .. } | ConstructKind::Scope { .. } => (None, &[][..]),
    };
    [construct.merge].into_iter().chain(looping.into_iter().flatten()).chain(cases.iter().map(|case| case.label))
}

/// Some regions, and those nested in them at any depth.
pub fn regions_within(function: &Function, outermost: &[RegionId]) -> Vec<RegionId> {
    let mut regions = Vec::new();
    let mut pending = outermost.to_vec();
    while let Some(region) = pending.pop() {
        regions.push(region);
        for &inst in &function.regions[region].insts {
            if function.insts[inst].op == Op::Control {
                pending.extend(function.construct(inst).kind.regions());
            }
        }
    }
    regions
}

/// How often each instruction is an operand, an argument of a jump or a function's result.
pub fn count_uses(function: &Function) -> SecondaryMap<InstId, u32> {
    let mut uses = SecondaryMap::with_capacity(function.insts.len());
    let mut count = |values: &[Value]| {
        for inst in values.iter().filter_map(|value| value.as_inst()) {
            uses[inst] += 1;
        }
    };
    for region in regions_within(function, &[Function::BODY]) {
        for inst in function.code_of(region) {
            count(function.operands(inst));
        }
        match function.regions[region].terminator {
            Terminator::Jump(_, arguments) => count(function.list(arguments)),
            Terminator::Return(value) => count(&[value]),
            Terminator::Unreachable => {}
        }
    }
    uses
}

/// The value that an `If` or a `Switch` branches on.
pub fn selector_of(function: &Function, control: InstId) -> Option<Value> {
    let is_branch = matches!(function.construct(control).kind, ConstructKind::If { .. } | ConstructKind::Switch { .. });
    is_branch.then(|| function.operands(control)[0])
}
