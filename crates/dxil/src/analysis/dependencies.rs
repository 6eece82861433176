//! Works out which outputs each input, and the view's number, can affect.
//!
//! The runtime uses the answer to tell which values view instancing must keep for each view. This is a forward taint
//! analysis: each value has the set of input components that it depends on. Sets flow through operands and through
//! memory, and round each loop until nothing in it changes.
//!
//! They flow through branches too. The *control set* of a point holds what decides whether control gets there. A branch
//! adds its condition to the control set of its arms, and a jump keeps its own control set in force up to its target:
//!
//! ```hlsl
//! if (a) { x = 1; }     // x depends on a
//! y = 2;                // y depends on nothing
//! if (b) { return; }
//! z = 3;                // z depends on b
//! ```

use super::usage::Usage;
use crate::entry::{Port, Side, Signatures, row_stride};
use crate::pointer::{self, Axis, Root};
use crate::shader::{Components, Dependencies};
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    ConstructKind, EntryPoint, Family, Function, FunctionId, InstId, LabelId, Module, Op, RegionId, Stage, Storage,
    SystemValue, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const COMPONENTS: usize = Components::BITS as usize;
/// The table of the patch signature comes after those of the four streams.
const PATCH_TABLE: usize = 4;

/// What the sets are of.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Inputs,
    PatchConstants,
    ViewId,
}

pub fn of(
    module: &Module,
    usage: &Usage,
    entry: &EntryPoint,
    signatures: &Signatures,
    uses_view_id: bool,
) -> Dependencies {
    let [inputs, outputs, patch] = &signatures.sides;
    let tables = if matches!(entry.stage, Stage::Vertex | Stage::Pixel) { 1 } else { PATCH_TABLE + 1 };
    let analyze = |source| {
        let mut state = State { stored: vec![0; tables * COMPONENTS], ..State::default() };
        for function in [entry.function].into_iter().chain(entry.patch_function) {
            Analysis::new(module, usage, signatures, source, function, &mut state).region(Function::BODY, 0);
        }
        state.stored
    };
    let is_connected = inputs.scalars(0) > 0 && !(outputs.elements.is_empty() && patch.elements.is_empty());
    let stored = if is_connected { analyze(Source::Inputs) } else { Vec::new() };

    let mut found = Dependencies::default();
    let streams = if entry.stage == Stage::Geometry { 4 } else { 1 };
    for stream in 0..streams {
        found.inputs_to_outputs[stream] = transpose(&stored, stream, inputs.scalars(0));
    }
    match entry.stage {
        Stage::Hull | Stage::Mesh => found.inputs_to_patch = transpose(&stored, PATCH_TABLE, inputs.scalars(0)),
        Stage::Domain => found.patch_to_outputs = transpose(&analyze(Source::PatchConstants), 0, patch.scalars(0)),
        _ => {}
    }
    if uses_view_id {
        let stored = analyze(Source::ViewId);
        found.view_id_to_outputs = [0, 1, 2, 3].map(|stream| transpose(&stored, stream, 1)[0]);
        found.view_id_to_patch = transpose(&stored, PATCH_TABLE, 1)[0];
    }
    found
}

/// Turns what each output of a table depends on into what each source affects.
fn transpose(stored: &[Components], table: usize, sources: u32) -> Vec<Components> {
    let mut affected = vec![0; sources as usize];
    for (output, mut set) in stored.iter().copied().skip(table * COMPONENTS).take(COMPONENTS).enumerate() {
        while set != 0 {
            affected[set.trailing_zeros() as usize] |= 1 << output;
            set &= set - 1;
        }
    }
    affected
}

/// A part of a variable that is told apart from the others. The elements of an array are not.
#[derive(PartialEq, Eq, Hash)]
struct Cell {
    /// Absent for a global.
    function: Option<FunctionId>,
    root: Value,
    /// The members and components that lead to it.
    path: SmallVec<[Value; 2]>,
}

/// What lasts from one function of an entry point to the next.
#[derive(Default)]
struct State {
    /// What each output component depends on, in tables of [`COMPONENTS`].
    stored: Vec<Components>,
    memory: FxHashMap<Cell, Components>,
    /// What has been passed to calls. A function that is not inlined is not looked into: its result, and all memory
    /// that it can reach, may depend on any of this.
    passed: Components,
    /// How many times a set in `memory` or `passed` has grown.
    growth: usize,
}

#[derive(Clone, Copy, Default)]
struct Target {
    /// How many entries `escapes` has at the label.
    depth: usize,
    /// The control sets of the jumps to it.
    control: Components,
}

struct Analysis<'a> {
    module: &'a Module,
    usage: &'a Usage,
    signatures: &'a Signatures,
    source: Source,
    id: FunctionId,
    function: &'a Function,
    state: &'a mut State,
    sets: Vec<Components>,
    targets: SecondaryMap<LabelId, Target>,
    /// For each label that is ahead, the control sets of the jumps that go past it.
    escapes: Vec<Components>,
}

impl<'a> Analysis<'a> {
    fn new(
        module: &'a Module,
        usage: &'a Usage,
        signatures: &'a Signatures,
        source: Source,
        id: FunctionId,
        state: &'a mut State,
    ) -> Self {
        let function = &module.functions[id];
        let sets = vec![0; function.insts.len()];
        Self { module, usage, signatures, source, id, function, state, sets, targets: <_>::default(), escapes: vec![] }
    }

    fn set_of(&self, values: &[Value]) -> Components {
        values.iter().filter_map(|value| value.as_inst()).fold(0, |all, inst| all | self.sets[inst.as_u32() as usize])
    }

    fn region(&mut self, id: RegionId, mut control: Components) {
        let region = &self.function.regions[id];
        for &inst in &region.insts {
            match self.function.insts[inst].op {
                Op::Control => control |= self.construct(inst, control),
                _ => self.sets[inst.as_u32() as usize] |= self.instruction(inst, control),
            }
        }
        let depth = match region.terminator {
            Terminator::Jump(label, arguments) => {
                self.pass(label, self.function.list(arguments), control);
                self.targets[label].depth
            }
            Terminator::Return(_) => 0,
            Terminator::Unreachable => return,
        };
        for escape in self.escapes.iter_mut().skip(depth) {
            *escape |= control;
        }
    }

    fn pass(&mut self, label: LabelId, arguments: &[Value], control: Components) {
        self.targets[label].control |= control;
        for (parameter, &argument) in self.function.labels[label].parameters.iter().zip(arguments) {
            self.sets[parameter.as_u32() as usize] |= self.set_of(&[argument]) | control;
        }
    }

    /// Runs `visit` with `label` ahead, and gives the control sets of the jumps that went past the label.
    fn before(&mut self, label: LabelId, visit: impl FnOnce(&mut Self)) -> Components {
        self.escapes.push(0);
        self.targets[label].depth = self.escapes.len();
        visit(self);
        self.escapes.pop().expect("the entry was pushed above")
    }

    /// Gives what the construct adds to the control set of the code after it.
    fn construct(&mut self, inst: InstId, control: Components) -> Components {
        let construct = self.function.construct(inst);
        let operands = self.function.operands(inst);
        self.before(construct.merge, |this| match construct.kind {
            ConstructKind::If { then, otherwise } => {
                let control = control | this.set_of(operands);
                this.region(then, control);
                this.region(otherwise, control);
            }
            ConstructKind::Scope { body } => this.region(body, control),
            ConstructKind::Switch { ref cases } => {
                let control = control | this.set_of(&operands[..1]);
                for case in cases {
                    this.targets[case.label].depth = this.escapes.len();
                    this.pass(case.label, this.function.list(case.arguments), control);
                }
                for case in cases {
                    this.region(case.body, this.targets[case.label].control);
                }
            }
            ConstructKind::Loop { header, body, next, continuing } => {
                this.targets[header].depth = this.escapes.len();
                this.pass(header, operands, control);
                loop {
                    let before = this.summary(header);
                    let control = this.targets[header].control;
                    let exits = this.before(next, |this| this.region(body, control));
                    this.region(continuing, control | exits);
                    if this.summary(header) == before {
                        break;
                    }
                }
            }
        })
    }

    /// Something that changes whenever a set that a loop's next iteration starts from has grown.
    fn summary(&self, header: LabelId) -> (usize, u32) {
        let parameters = self.function.labels[header].parameters.iter();
        let members: u32 = parameters.map(|parameter| self.sets[parameter.as_u32() as usize].count_ones()).sum();
        (self.state.growth, members + self.targets[header].control.count_ones())
    }

    /// Gives what the instruction's result depends on.
    fn instruction(&mut self, id: InstId, control: Components) -> Components {
        let op = self.function.insts[id].op;
        let operands = self.function.operands(id);
        let set = self.set_of(operands);
        let written = match op {
            Op::Load | Op::EvaluateAtCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                None
            }
            Op::Store => Some(set | control),
            Op::Call => return self.call(set | control),
            _ if op.family() == Family::Atomic => Some(set | control),
            _ => return set,
        };
        let pointer = operands[0];
        let root = Root::of(self.module, self.function, pointer);
        set | match root {
            Root::Global(global) => match self.module.globals[global].storage {
                Storage::Input(_) | Storage::Output(_) => {
                    self.signature(self.signatures.port(global), pointer, written)
                }
                Storage::Private | Storage::Workgroup => self.memory(root, pointer, written),
                _ => 0,
            },
            Root::Local => self.memory(root, pointer, written),
            Root::Contents(_) | Root::Bytes | Root::Texel => 0,
        }
    }

    fn call(&mut self, arguments: Components) -> Components {
        let passed = self.state.memory.values().fold(self.state.passed | arguments, |all, set| all | set);
        self.state.growth += usize::from(passed != self.state.passed);
        self.state.passed = passed;
        passed
    }

    /// Gives what the contents of a variable depend on, with what is `written` to it now.
    fn memory(&mut self, root: Root, pointer: Value, written: Option<Components>) -> Components {
        let start = self.function.root_of(pointer);
        let has_indexed_vectors = match root {
            Root::Global(global) => self.usage.indexes_vectors(self.module, global),
            _ => self.usage.functions[&self.id].indexes_vectors(start),
        };
        let steps = pointer::steps(self.module, self.function, root, pointer).into_iter();
        let path = steps.filter(|step| match self.module.types[step.aggregate] {
            Type::Struct(_) => true,
            Type::Vector(..) => !has_indexed_vectors,
            _ => false,
        });
        let function = start.as_inst().map(|_| self.id);
        let cell = Cell { function, root: start, path: path.map(|step| step.index).collect() };
        let contents = self.state.memory.entry(cell).or_default();
        if let Some(written) = written.filter(|written| written & !*contents != 0) {
            *contents |= written;
            self.state.growth += 1;
        }
        *contents | self.state.passed
    }

    /// Records what is `written` to a stage variable, or gives what a read of it depends on.
    fn signature(&mut self, port: Port, pointer: Value, written: Option<Components>) -> Components {
        if port.system_value == Some(SystemValue::ViewID) {
            return (self.source == Source::ViewId).into();
        }
        let (table, components) = self.components(port, pointer);
        let stored = &mut self.state.stored[table * COMPONENTS..];
        match (written, port.side, self.source) {
            (Some(written), ..) => {
                for component in components {
                    stored[component] |= written;
                }
                0
            }
            (None, Side::Input, Source::Inputs) | (None, Side::Patch, Source::PatchConstants) => {
                components.iter().fold(0, |all, component| all | 1 << component)
            }
            // A hull shader's patch-constant function reads the control points.
            (None, Side::Output, _) => components.iter().fold(0, |all, &component| all | stored[component]),
            (None, Side::Input | Side::Patch, _) => 0,
        }
    }

    /// The table of a stage variable, and the components that a pointer to one of its scalars may point to.
    fn components(&self, port: Port, pointer: Value) -> (usize, SmallVec<[usize; 4]>) {
        let types = &self.module.types;
        let order = self.module.globals[port.global].order;
        let mut row = Some(port.first_row);
        let mut column = 0;
        let steps = pointer::steps(self.module, self.function, Root::Global(port.global), pointer);
        for step in steps.iter().skip(port.is_arrayed().into()) {
            let index = self.module.constants.bits(step.index).map(|bits| bits as u32);
            let stride = row_stride(types, step.aggregate, order);
            match step.axis {
                Axis::Row => row = row.zip(index).map(|(row, index)| row + index * stride),
                Axis::Column => column = index.expect("columns are constant"),
            }
        }
        let (port, row) = port.at_row(row);
        let Some(element) = self.signatures.element(port) else { return <_>::default() };
        let Some(start) = element.location else { return <_>::default() };
        let table = if port.side == Side::Patch { PATCH_TABLE } else { element.stream as usize };
        let rows = row.map_or(0..element.rows, |row| row..element.rows.min(row + 1));
        (table, rows.map(|row| ((start.row + row) * 4 + start.column + column) as usize).collect())
    }
}
