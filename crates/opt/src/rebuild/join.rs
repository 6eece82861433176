//! Where control flow joins. A label's parameters are this IR's phi nodes, and they are placed here.
//!
//! Each jump to a label is recorded as an [`Edge`], with its arguments and the SSA variables that have changed since the
//! construct began. When the label is reached, these make a table with a row for each variable and a column for each
//! edge:
//!
//! ```text
//!        then   else
//! a      %1     %1      the same on every edge, so `a` is %1 afterwards
//! b      %2     0       they differ, so the label gets a parameter, and each jump an argument
//! ```
//!
//! Structs are merged member by member, so that only the members that differ get parameters.

use super::definitions::{Checkpoint, Definitions, SsaVariable};
use crate::error::MAX_PARTS;
use crate::fold::Folder;
use crate::replacements::Replacements;
use hlslc_ir::{InstId, Label, LabelId, List, Op, RegionId, Terminator, Type, TypeId, Value, Values};
use smallvec::SmallVec;
use std::ops::Range;

/// A larger array passes a label whole.
const MOST_ARRAY_PARTS: u32 = 256;
/// How many of a label's latest parameters are searched for one that already has the same arguments.
const RECENT_PARAMETERS: usize = 8;

/// A jump from the end of an output region, whose terminator is written when its label is.
#[derive(Debug, Clone)]
pub struct Edge {
    pub region: RegionId,
    pub arguments: Values,
    /// Its part of [`Joins::changes`].
    changes: Range<usize>,
}

/// A label whose jumps are being collected.
#[derive(Debug)]
pub struct JoinPoint {
    pub checkpoint: Checkpoint,
    pub edges: SmallVec<[Edge; 2]>,
}

impl JoinPoint {
    pub fn new(checkpoint: Checkpoint) -> Self {
        Self { checkpoint, edges: SmallVec::new() }
    }
}

#[derive(Default)]
pub struct Joins {
    /// Loop parameters that turned out never to change.
    pub replacements: Replacements,
    /// What each edge has changed since its join point's checkpoint.
    changes: Vec<(SsaVariable, Value)>,
    /// For each SSA variable, its row in the join under way, if it has one.
    rows: Vec<Option<u32>>,
}

impl Joins {
    pub fn add_edge(&mut self, definitions: &Definitions, point: &mut JoinPoint, region: RegionId, arguments: Values) {
        let start = self.changes.len();
        self.changes.extend(definitions.changes_since(point.checkpoint));
        point.edges.push(Edge { region, arguments, changes: start..self.changes.len() });
    }

    /// Carries on with an edge's changes, as if it had not jumped.
    pub fn resume(&self, definitions: &mut Definitions, edge: &Edge) {
        for &(variable, value) in &self.changes[edge.changes.clone()] {
            definitions.set(variable, value);
        }
    }

    /// Gives `label` its parameters and the edges their jumps, and returns the arguments as seen after it. The
    /// definitions must be as they were at the join point's checkpoint.
    pub fn join(
        &mut self,
        folder: &mut Folder,
        definitions: &mut Definitions,
        label: LabelId,
        edges: &[Edge],
    ) -> Values {
        let Some(first) = edges.first() else { return Values::new() };
        let mut changed = SmallVec::<[SsaVariable; 16]>::new();
        let mut table = SmallVec::<[Value; 32]>::new();
        self.rows.resize(self.rows.len().max(definitions.count()), None);
        for (column, edge) in edges.iter().enumerate() {
            for &(variable, value) in &self.changes[edge.changes.clone()] {
                let row = *self.rows[variable.index()].get_or_insert_with(|| {
                    changed.push(variable);
                    table.extend(std::iter::repeat_n(definitions.get(variable), edges.len()));
                    changed.len() as u32 - 1
                });
                table[row as usize * edges.len() + column] = value;
            }
        }

        let replacements = &self.replacements;
        let mut merger = Merger { folder, replacements, edges, parameters: SmallVec::new(), incoming: SmallVec::new() };
        let results = (0..first.arguments.len())
            .map(|at| merger.merge(&mut edges.iter().map(|edge| edge.arguments[at]).collect::<Values>()))
            .collect();
        for (&variable, row) in changed.iter().zip(table.chunks_mut(edges.len())) {
            self.rows[variable.index()] = None;
            definitions.set(variable, merger.merge(row));
        }

        let Merger { parameters, incoming, .. } = merger;
        let function = &mut folder.out.function;
        for (column, edge) in edges.iter().enumerate() {
            let arguments: Values = incoming.iter().copied().skip(column).step_by(edges.len()).collect();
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
        _ => folder.takes_apart(ty),
    };
    is_split.then_some(count)
}

struct Merger<'a, 'm> {
    folder: &'a mut Folder<'m>,
    replacements: &'a Replacements,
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
        for value in &mut *row {
            *value = self.replacements.resolve(*value);
        }
        // An undefined value may as well be whatever the other edges have.
        let mut defined = row.iter().copied().filter(|&value| !self.folder.is_undefined(value));
        let Some(first) = defined.next() else { return row[0] };
        let ty = self.folder.type_of(first);
        let is_version = ty == TypeId::VOID;
        if is_version {
            return if defined.all(|version| version == first) { first } else { self.folder.new_version() };
        }
        // What was never set reads as zero, so it agrees with a zero.
        let mut set = [first].into_iter().chain(defined.clone()).filter(|&value| !self.folder.is_unset(value));
        if let Some(zero) = set.next().filter(|&value| self.folder.is_zero(value))
            && set.all(|value| value == zero)
        {
            return zero;
        }
        if defined.all(|value| self.are_same_part(value, first)) {
            let is_on_every_edge = row.iter().all(|&value| !self.folder.is_undefined(value));
            if let Some(value) = self.rematerialize(first, is_on_every_edge) {
                return value;
            }
        }
        match split_count(self.folder, ty) {
            Some(count) => self.merge_elements(ty, count as usize, row),
            None => self.parameter(ty, row),
        }
    }

    fn merge_elements(&mut self, ty: TypeId, count: usize, row: &[Value]) -> Value {
        let mut table = SmallVec::<[Value; 32]>::from_elem(Value::ABSENT, count * row.len());
        for (column, (&whole, edge)) in row.iter().zip(self.edges).enumerate() {
            let cells = table.iter_mut().skip(column).step_by(row.len());
            if let Some(elements) = self.folder.out.function.operands_if(Op::Construct, whole) {
                for (cell, &element) in cells.zip(elements) {
                    *cell = element;
                }
                continue;
            }
            self.folder.at_end_of(edge.region, |folder| {
                for (cell, index) in cells.zip(0..) {
                    *cell = folder.extract(whole, index);
                }
            });
        }
        let elements: Values = table.chunks_mut(row.len()).map(|parts| self.merge(parts)).collect();
        self.folder.construct(ty, &elements)
    }

    /// A parameter that gets `row`. A non-uniform mark moves from the arguments to it.
    fn parameter(&mut self, ty: TypeId, row: &mut [Value]) -> Value {
        let mut is_non_uniform = false;
        for value in &mut *row {
            if let Some([index]) = self.folder.matching(Op::NonUniform, *value) {
                *value = index;
                is_non_uniform = true;
            }
        }
        let mut recent = self.parameters.iter().rev().zip(self.incoming.rchunks(row.len())).take(RECENT_PARAMETERS);
        let parameter = match recent.find(|(_, arguments)| *arguments == row) {
            Some((&equal, _)) => equal,
            None => {
                let parameter = self.folder.parameter(ty);
                self.parameters.push(parameter);
                self.incoming.extend_from_slice(row);
                parameter
            }
        };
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
        if x == y {
            return true;
        }
        let function = &self.folder.out.function;
        let Some((a, b)) = function.definition(x).zip(function.definition(y)) else { return false };
        let mut operands = function.list(a.operands).iter().zip(function.list(b.operands));
        (a.op, a.ty, a.immediate) == (b.op, b.ty, b.immediate)
            && self.is_projection(x)
            && operands.all(|(&x, &y)| self.are_same_part(x, y))
    }

    /// `value`, computed again after the label. Unless every edge has it, its read may be guarded, and must stay so.
    fn rematerialize(&mut self, value: Value, is_on_every_edge: bool) -> Option<Value> {
        let value = self.replacements.resolve(value);
        if self.folder.is_visible(value) {
            return Some(value);
        }
        if !self.is_projection(value) {
            return None;
        }
        let inst = *self.folder.out.function.definition(value)?;
        let mut operands = Values::from_slice(self.folder.out.function.list(inst.operands));
        let may_be_guarded = match inst.op {
            Op::Access | Op::FromHeap => operands[operands.len() - 1].as_inst().is_some(),
            op => op == Op::BufferContents,
        };
        if may_be_guarded && !is_on_every_edge {
            return None;
        }
        for operand in &mut operands {
            *operand = self.rematerialize(*operand, is_on_every_edge)?;
        }
        Some(match inst.op {
            Op::Load => self.folder.load_read_only(operands[0]),
            op => self.folder.emit(op, inst.ty, inst.immediate, &operands),
        })
    }
}
