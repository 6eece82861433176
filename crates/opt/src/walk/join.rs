//! Where control flow joins: label parameters for the values and variables that differ between the jumps.

use super::slots::{Mark, Slot, Slots};
use crate::aliases::Aliases;
use crate::error::MAX_PARTS;
use crate::fold::Folder;
use hlslc_ir::{InstId, Label, LabelId, List, Op, RegionId, Terminator, Type, TypeId, Value, Values};

use smallvec::SmallVec;
use std::ops::Range;

/// A larger array passes a label whole.
const MOST_ARRAY_PARTS: u32 = 256;

/// A jump from the end of an output region, whose terminator is written when its label is.
#[derive(Debug, Clone)]
pub struct Edge {
    pub region: RegionId,
    pub arguments: Values,
    changes: Range<usize>,
}

/// A label whose jumps are being collected.
#[derive(Debug)]
pub struct Target {
    pub mark: Mark,
    pub edges: SmallVec<[Edge; 2]>,
}

impl Target {
    pub fn new(mark: Mark) -> Self {
        Self { mark, edges: SmallVec::new() }
    }
}

#[derive(Default)]
pub struct Joins {
    /// Loop parameters that turned out never to change.
    pub aliases: Aliases,
    /// What each edge has changed since its target's mark.
    changes: Vec<(Slot, Value)>,
    /// For each slot, its row in the join under way, if it has one.
    rows: Vec<Option<u32>>,
}

impl Joins {
    pub fn add_edge(&mut self, slots: &Slots, target: &mut Target, region: RegionId, arguments: Values) {
        let start = self.changes.len();
        self.changes.extend(slots.changes_since(target.mark));
        target.edges.push(Edge { region, arguments, changes: start..self.changes.len() });
    }

    /// Carries on with an edge's changes, as if it had not jumped.
    pub fn resume(&self, slots: &mut Slots, edge: &Edge) {
        self.changes[edge.changes.clone()].iter().for_each(|&(slot, value)| slots.set(slot, value));
    }

    /// Gives `label` its parameters and the edges their jumps, and returns the arguments as seen after it. The
    /// slots must be as they were at the target's mark.
    pub fn join(&mut self, folder: &mut Folder, slots: &mut Slots, label: LabelId, edges: &[Edge]) -> Values {
        let Some(first) = edges.first() else { return Values::new() };
        let mut changed = SmallVec::<[Slot; 16]>::new();
        let mut table = SmallVec::<[Value; 32]>::new();
        self.rows.resize(self.rows.len().max(slots.count()), None);
        for (at, edge) in edges.iter().enumerate() {
            for &(slot, value) in &self.changes[edge.changes.clone()] {
                let row = *self.rows[slot.index()].get_or_insert_with(|| {
                    changed.push(slot);
                    table.extend(std::iter::repeat_n(slots.get(slot), edges.len()));
                    changed.len() as u32 - 1
                });
                table[row as usize * edges.len() + at] = value;
            }
        }
        let mut merger =
            Merger { folder, aliases: &self.aliases, edges, parameters: SmallVec::new(), incoming: SmallVec::new() };
        let results = (0..first.arguments.len())
            .map(|at| merger.merge(&mut edges.iter().map(|edge| edge.arguments[at]).collect::<Values>()))
            .collect();
        for (&slot, row) in changed.iter().zip(table.chunks_mut(edges.len())) {
            self.rows[slot.index()] = None;
            slots.set(slot, merger.merge(row));
        }
        let Merger { parameters, incoming, .. } = merger;
        let function = &mut folder.out.function;
        for (at, edge) in edges.iter().enumerate() {
            let arguments: Values = incoming.iter().copied().skip(at).step_by(edges.len()).collect();
            let arguments = if arguments.is_empty() { List::default() } else { function.add_list(&arguments) };
            function.regions[edge.region].terminator = Terminator::Jump(label, arguments);
        }
        function.labels[label] = Label { parameters };
        results
    }
}

/// How many parameters of their own the elements of a value get, if it is taken apart at labels.
pub fn split_count(folder: &mut Folder, ty: TypeId) -> Option<u32> {
    let count = folder.types().element_count(ty)?;
    let is_split = match folder.types()[ty] {
        Type::Array(..) | Type::Struct(_) => {
            let contents = folder.contents(ty);
            let is_needed =
                folder.rules.scalarize || contents.has_resource || matches!(folder.types()[ty], Type::Struct(_));
            contents.parts <= if is_needed { MAX_PARTS } else { MOST_ARRAY_PARTS }
        }
        _ => folder.rules.scalarize,
    };
    is_split.then_some(count)
}

struct Merger<'a, 'm> {
    folder: &'a mut Folder<'m>,
    aliases: &'a Aliases,
    edges: &'a [Edge],
    parameters: SmallVec<[InstId; 4]>,
    /// For each parameter, its value on each edge.
    incoming: SmallVec<[Value; 16]>,
}

impl Merger<'_, '_> {
    /// The value that is `row[i]` after edge `i`.
    fn merge(&mut self, row: &mut [Value]) -> Value {
        if row.iter().all(|&value| value == row[0]) && self.folder.is_visible(row[0]) {
            return row[0];
        }
        row.iter_mut().for_each(|value| *value = self.aliases.resolve(*value));
        let mut defined = row.iter().copied().filter(|&value| !self.folder.is_undefined(value));
        let Some(first) = defined.next() else { return row[0] };
        let ty = self.folder.type_of(first);
        if ty == TypeId::VOID {
            return if defined.all(|version| version == first) { first } else { self.folder.token() };
        }
        if defined.all(|value| self.are_same_part(value, first))
            && let Some(value) = self.lift(first, row.iter().all(|&value| !self.folder.is_undefined(value)))
        {
            return value;
        }
        let Some(count) = split_count(self.folder, ty) else { return self.parameter(ty, row) };
        let count = count as usize;
        let mut table = SmallVec::<[Value; 32]>::from_elem(Value::ABSENT, count * row.len());
        for (column, (&whole, edge)) in row.iter().zip(self.edges).enumerate() {
            let cells = table.iter_mut().skip(column).step_by(row.len());
            match self.folder.out.function.operands_if(Op::Construct, whole) {
                Some(listed) => cells.zip(listed).for_each(|(cell, &element)| *cell = element),
                None => self.folder.elsewhere(edge.region, |folder| {
                    cells.zip(0..).for_each(|(cell, at)| *cell = folder.extract(whole, at));
                }),
            }
        }
        let elements: Values = table.chunks_mut(row.len()).map(|parts| self.merge(parts)).collect();
        self.folder.construct(ty, &elements)
    }

    fn parameter(&mut self, ty: TypeId, row: &mut [Value]) -> Value {
        let mut is_non_uniform = false;
        for value in &mut *row {
            if let Some([index]) = self.folder.matching(Op::NonUniform, *value) {
                (*value, is_non_uniform) = (index, true);
            }
        }
        let mut recent = self.parameters.iter().rev().zip(self.incoming.rchunks(row.len())).take(8);
        let parameter = recent.find(|(_, other)| *other == row).map(|(&parameter, _)| parameter).unwrap_or_else(|| {
            let parameter = self.folder.parameter(ty);
            self.parameters.push(parameter);
            self.incoming.extend_from_slice(row);
            parameter
        });
        if is_non_uniform { self.folder.mark(Op::NonUniform, parameter.into()) } else { parameter.into() }
    }

    /// Whether an instruction only names a part of its operands, and so can be repeated after the label.
    fn is_projection(&self, value: Value) -> bool {
        match self.folder.out.function.definition(value).map(|inst| inst.op) {
            Some(Op::Extract | Op::Access | Op::BufferContents | Op::NonUniform | Op::FromHeap) => true,
            Some(Op::Load) => self.folder.read_only_source(value).is_some(),
            _ => false,
        }
    }

    /// Each region takes its own copy of the members that it needs, and those copies are equal.
    fn are_same_part(&self, x: Value, y: Value) -> bool {
        let function = &self.folder.out.function;
        x == y
            || function.definition(x).zip(function.definition(y)).is_some_and(|(a, b)| {
                let mut operands = function.list(a.operands).iter().zip(function.list(b.operands));
                (a.op, a.ty, a.immediate) == (b.op, b.ty, b.immediate)
                    && self.is_projection(x)
                    && operands.all(|(&x, &y)| self.are_same_part(x, y))
            })
    }

    /// `value`, made visible after the label. Unless every edge has it, a load of it may be guarded, and must stay so.
    fn lift(&mut self, value: Value, is_on_every_edge: bool) -> Option<Value> {
        let value = self.aliases.resolve(value);
        if self.folder.is_visible(value) {
            return Some(value);
        }
        let inst = *self.folder.out.function.definition(value).filter(|_| self.is_projection(value))?;
        let mut operands = Values::from_slice(self.folder.out.function.list(inst.operands));
        let is_indexed =
            matches!(inst.op, Op::Access | Op::FromHeap) && operands[operands.len() - 1].as_inst().is_some();
        if is_indexed && !is_on_every_edge {
            return None;
        }
        for operand in &mut operands {
            *operand = self.lift(*operand, is_on_every_edge)?;
        }
        Some(match inst.op {
            Op::Load => self.folder.load_read_only(operands[0]),
            op => self.folder.emit(op, inst.ty, inst.immediate, &operands),
        })
    }
}
