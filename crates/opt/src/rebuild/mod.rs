//! The optimiser's main pass: it reads a function in the order of its text and writes a simpler one.
//!
//! The method is *partial evaluation*. Each source instruction is mapped to a value of the output, and the [`Folder`]
//! makes a new instruction only when it cannot fold to a constant or to one that exists. Whatever is known is simply
//! followed, and so leaves no trace:
//!
//! | Source | What is done | Where |
//! |---|---|---|
//! | A call | The callee's body is read in its place: inlining | `inline` |
//! | A variable | Its current value is kept in a table: SSA construction | `memory`, `definitions`, `join` |
//! | A branch on a constant | Only the arm that is taken is read | `branch` |
//! | A small branch | Both arms are read, and selects pick the results: if-conversion | `if_conversion` |
//! | A loop that is to be unrolled | The body is read again and again, until it leaves | `unroll` |
//! | A note for a debugger | It follows its variable into SSA form | `notes` |
//!
//! For example, with `twice(x)` being `return x + x`:
//!
//! ```text
//! v = variable                                 if c {
//! store v, 1                                     jump done(2)        // twice(1), folded
//! if c { store v, call twice(load v) }   =>    } else {
//! return load v                                  jump done(1)
//!                                              } done(p)
//!                                              return p
//! ```
//!
//! One reading is enough because control flow is structured. Every jump but a loop's back edge goes forward, so all the
//! ways into a label have been seen when the label is reached. For back edges, [`Usage`] has listed beforehand the
//! variables that each loop may write.

mod branch;
mod definitions;
mod if_conversion;
mod inline;
mod join;
mod loops;
mod memory;
mod notes;
mod unroll;

pub use definitions::SsaVariable;

use crate::Options;
use crate::error::{Error, MAX_INSTRUCTIONS, Result};
use crate::fold::{Folder, Rules, VisibilityMark};
use crate::footprint::Footprints;
use crate::unroll_policy::Loops;
use crate::usage::Usage;
use cranelift_entity::{EntitySet, PrimaryMap};
use definitions::Definitions;
use hlslc_ir::{
    Builder, Constant, ConstantId, Construct, ConstructKind, Effects, EntryPoint, Flags, Function, FunctionId, Hint,
    InstId, Label, LabelId, Mode, Module, Op, RegionId, SourceScopeId, Stage, Stages, Terminator, TypeId, Value,
    ValueKind, Values,
};
use join::{JoinPoint, Joins};
use memory::MemoryAccess;
use rustc_hash::FxHashMap;

/// Which of a module's rebuilds this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Inlines. It is not known yet what is `precise` and what is dead, so only exact rewrites are made.
    First,
    /// Unrolls, and promotes the arrays that unrolling has left with constant indices.
    Middle,
    /// Inlines fallbacks and, for a target without vectors, takes those apart.
    Last,
}

/// The loops that a rebuild tries to unroll.
#[derive(Debug, Clone, Copy)]
pub enum Unroll<'a> {
    Nothing,
    Hinted,
    Chosen(&'a Loops),
}

type Functions = PrimaryMap<FunctionId, Function>;

/// Rebuilds the functions in use, and tells whether that unrolled a loop.
pub fn rebuild(module: &mut Module, options: &Options, phase: Phase, unroll: Unroll) -> Result<bool> {
    let sources = std::mem::take(&mut module.functions);
    let outcome = rebuild_from(module, &sources, options, phase, unroll);
    module.functions = sources;
    let (rebuilt, has_unrolled) = outcome?;
    drop_inlined(module, phase);
    for (id, function) in rebuilt {
        module.functions[id] = function;
    }
    Ok(has_unrolled)
}

fn rebuild_from(
    module: &mut Module,
    sources: &Functions,
    options: &Options,
    phase: Phase,
    unroll: Unroll,
) -> Result<(Vec<(FunctionId, Function)>, bool)> {
    let mut footprints = Footprints::default();
    let usage = Usage::of(module, sources, phase, &mut footprints)?;
    let mut pending: Vec<_> = module.roots_with_entry_points().map(|(id, entry)| (id, Host::of(entry))).collect();
    let share = usage.instruction_count / pending.len().max(1);
    let growth = if phase == Phase::Last && !options.target.has_vectors { 3 } else { 1 };
    let shared = Shared { sources, usage: &usage, options, phase, unroll, expected_insts: growth * share + 16 };

    let mut rebuilt = Vec::new();
    let mut has_unrolled = false;
    let mut queued = EntitySet::new();
    while let Some(&(id, host)) = pending.get(rebuilt.len()) {
        let mut rebuilder = Rebuilder::new(module, &shared, &mut footprints, id, host);
        rebuilder.function()?;
        has_unrolled |= rebuilder.unrolling.has_unrolled;
        let new_callees = rebuilder.kept_callees.iter().filter(|&&callee| queued.insert(callee));
        pending.extend(new_callees.map(|&callee| (callee, host)));
        let mut function = rebuilder.folder.finish();
        rebuilder.joins.replacements.apply(&mut function);
        rebuilt.push((id, function));
    }
    Ok((rebuilt, has_unrolled))
}

/// Empties every function that nothing will inline any more.
fn drop_inlined(module: &mut Module, phase: Phase) {
    if phase == Phase::Middle {
        return;
    }
    let needed = if phase == Phase::First { module.fallback_functions() } else { Vec::new() };
    for (id, function) in &mut module.functions {
        if function.has_body() && !needed.contains(&id) {
            function.clear();
        }
    }
}

/// What is the same for all the functions of one rebuild.
struct Shared<'s> {
    sources: &'s Functions,
    usage: &'s Usage,
    options: &'s Options,
    phase: Phase,
    unroll: Unroll<'s>,
    expected_insts: usize,
}

/// What a function's code may need to know of the entry point that runs it.
#[derive(Clone, Copy)]
struct Host {
    /// Of a hull shader.
    partitioning: Option<u32>,
    /// Whether the driver may regroup the lanes into other waves, as it does around a traced ray.
    may_repack_waves: bool,
}

impl Host {
    fn of(entry: Option<&EntryPoint>) -> Self {
        let declared = |entry: &EntryPoint| {
            entry.modes.iter().find_map(|mode| match *mode {
                Mode::Partitioning(partitioning) => Some(partitioning as u32),
                _ => None,
            })
        };
        Self {
            partitioning: entry.filter(|entry| entry.stage == Stage::Hull).map(|entry| declared(entry).unwrap_or(0)),
            may_repack_waves: Stages::RAY_TRACING.contains(entry.map(|entry| entry.stage)),
        }
    }
}

/// A function that is being read.
#[derive(Clone, Copy)]
struct Frame<'s> {
    id: FunctionId,
    source: &'s Function,
    /// Where its parts of [`Rebuilder::values`] and [`Rebuilder::labels`] start. Nothing is recursive, so one part for
    /// each function is enough.
    first_value: usize,
    first_label: usize,
    /// Where the copies of its source scopes start in the output.
    first_scope: u32,
    /// Added to each of its instructions.
    flags: Flags,
    /// The join point of its returns. The outermost function has none.
    return_point: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Destination {
    /// A label of the source.
    Label(LabelId),
    Return,
    Nowhere,
}

/// How a source region ended. Nothing has been written for it yet, since the output may simply go on.
#[derive(Debug)]
struct Exit {
    destination: Destination,
    arguments: Values,
}

impl Exit {
    fn nowhere() -> Self {
        Self { destination: Destination::Nowhere, arguments: Values::new() }
    }

    /// What follows a construct whose code ended this way, and whose merge is `merge`.
    fn seen_from(self, merge: Destination) -> Flow {
        if self.destination == merge { Flow::Continues(self.arguments) } else { Flow::Leaves(self) }
    }
}

/// Where control is after a construct or a call has been read.
enum Flow {
    /// After it, with its results.
    Continues(Values),
    /// Nothing reaches the code after it, so the region around it ends too.
    Leaves(Exit),
}

/// Code that goes into the current output region, and gets a `Scope` only if something leaves it early.
#[derive(Clone, Copy)]
struct OpenScope {
    first_inst: usize,
    visibility: VisibilityMark,
}

struct Rebuilder<'s, 'm> {
    shared: &'s Shared<'s>,
    footprints: &'s mut Footprints,
    host: Host,
    frame: Frame<'s>,
    /// The [`Frame::first_value`] and [`Frame::first_label`] of each function that has been inlined.
    frame_offsets: FxHashMap<FunctionId, (usize, usize)>,
    /// The output value of each source instruction.
    values: Vec<Value>,
    /// The place in `join_points` of each source label.
    labels: Vec<usize>,
    /// What stands for a source constant, where that is not the constant itself: a variable for the address of a
    /// private global, and in the end zero for an unset value.
    constants: Vec<Option<Value>>,
    folder: Folder<'m>,
    definitions: Definitions,
    joins: Joins,
    /// The labels whose jumps are being collected, outermost first.
    join_points: Vec<JoinPoint>,
    unrolling: unroll::Unrolling,
    notes: notes::Notes,
    /// The `[noinline]` functions that the output calls.
    kept_callees: Vec<FunctionId>,
    /// How many instructions have been read, which bounds the time that a function can take.
    steps: usize,
}

impl<'s, 'm> Rebuilder<'s, 'm> {
    fn new(
        module: &'m mut Module,
        shared: &'s Shared<'s>,
        footprints: &'s mut Footprints,
        id: FunctionId,
        host: Host,
    ) -> Self {
        let Shared { options, phase, .. } = *shared;
        let source = &shared.sources[id];
        let rules = Rules {
            target: options.target,
            inexact: options.optimize && phase != Phase::First,
            scalarize: !options.target.has_vectors && phase == Phase::Last,
        };
        let flags = if options.all_precise { Flags::PRECISE } else { Flags::empty() };
        Self {
            shared,
            footprints,
            host,
            frame: Frame { id, source, first_value: 0, first_label: 0, first_scope: 0, flags, return_point: None },
            frame_offsets: FxHashMap::default(),
            values: vec![Value::ABSENT; source.insts.len()],
            labels: vec![0; source.labels.len()],
            constants: Vec::new(),
            folder: Folder::new(Builder::new(module, source.without_body()), rules, shared.expected_insts),
            definitions: Definitions::default(),
            joins: Joins::default(),
            join_points: Vec::new(),
            unrolling: unroll::Unrolling::default(),
            notes: notes::Notes::default(),
            kept_callees: Vec::new(),
            steps: 0,
        }
    }

    fn function(&mut self) -> Result<()> {
        let Frame { id, source, .. } = self.frame;
        let usage = self.shared.usage;
        for _ in SsaVariable::SHARED_MEMORY {
            self.definitions.declare(self.folder.new_version());
        }
        for &address in &usage.private_globals {
            let ty = self.folder.out.pointee(address);
            let variable = self.memory().declare(ty, usage.stays_in_memory(id, address));
            self.replace_constant(address.as_constant().expect("an address is a constant"), variable);
        }
        if self.shared.phase == Phase::Last {
            self.replace_unset_with_zero();
        }
        if !self.folder.out.module.debug.is_empty() {
            self.describe_root();
        }
        for &parameter in &source.parameters {
            let copy = self.folder.parameter(source.insts[parameter].ty);
            self.folder.out.function.parameters.push(copy);
            self.bind(parameter, copy.into());
        }
        let exit = self.region(Function::BODY)?;
        self.leave(exit);
        Ok(())
    }

    fn replace_constant(&mut self, constant: ConstantId, value: Value) {
        let index = constant.as_u32() as usize;
        self.constants.resize(self.constants.len().max(index + 1), None);
        self.constants[index] = Some(value);
    }

    fn replace_unset_with_zero(&mut self) {
        for id in (0..self.folder.out.module.constants.count() as u32).map(ConstantId::from_u32) {
            let module = &mut *self.folder.out.module;
            if module.constants[id] == Constant::Unset {
                let zero = module.zero(module.constants.type_of(id));
                self.replace_constant(id, zero);
            }
        }
    }

    fn memory(&mut self) -> MemoryAccess<'_, 'm> {
        MemoryAccess {
            folder: &mut self.folder,
            definitions: &mut self.definitions,
            usage: self.shared.usage,
            phase: self.shared.phase,
        }
    }

    /// The output value of a source value.
    fn value(&self, source: Value) -> Value {
        match source.kind() {
            ValueKind::Inst(inst) => self.values[self.frame.first_value + inst.as_u32() as usize],
            ValueKind::Constant(id) => self.constants.get(id.as_u32() as usize).copied().flatten().unwrap_or(source),
        }
    }

    #[inline]
    fn values_of(&self, sources: &[Value]) -> Values {
        // Copying a slice of unknown length is a call, which costs more than the rest of this.
        if (1..=4).contains(&sources.len()) {
            let mut short = [Value::ABSENT; 4];
            for (value, &source) in short.iter_mut().zip(sources) {
                *value = self.value(source);
            }
            return Values::from_buf_and_len(short, sources.len());
        }
        sources.iter().map(|&source| self.value(source)).collect()
    }

    fn bind(&mut self, source: InstId, value: Value) {
        self.values[self.frame.first_value + source.as_u32() as usize] = value;
    }

    fn bind_label(&mut self, label: LabelId, values: &[Value]) {
        for (&parameter, &value) in self.frame.source.labels[label].parameters.iter().zip(values) {
            self.bind(parameter, value);
        }
    }

    /// Reads a source region into the current output region.
    fn region(&mut self, region_id: RegionId) -> Result<Exit> {
        let source = self.frame.source;
        let region = &source.regions[region_id];
        self.steps += region.insts.len() + 1;
        self.folder.out.function.regions[self.folder.out.region].insts.reserve(region.insts.len());
        for &id in &region.insts {
            let inst = &source.insts[id];
            self.folder.out.span = inst.span.or(self.folder.out.span);
            self.folder.out.scope = SourceScopeId::from_u32(self.frame.first_scope + inst.scope.as_u32());
            self.folder.flags = inst.flags | self.frame.flags;
            match inst.op {
                Op::Declare | Op::Stop => self.note(id)?,
                Op::Control => match self.control(id, region_id)? {
                    Flow::Continues(results) => self.bind_label(source.construct(id).merge, &results),
                    Flow::Leaves(exit) => return Ok(exit),
                },
                Op::Call => match self.call(id)? {
                    Flow::Continues(results) => self.bind(id, results[0]),
                    Flow::Leaves(exit) => return Ok(exit),
                },
                op => {
                    let value = self.instruction(id)?;
                    self.bind(id, value);
                    if op.effects() == Effects::Synchronizes && (self.shared.options.target.ends_invocation)(op) {
                        return Ok(Exit::nowhere());
                    }
                }
            }
        }
        self.check_size()?;
        Ok(match region.terminator {
            Terminator::Jump(label, list) => {
                Exit { destination: Destination::Label(label), arguments: self.values_of(source.list(list)) }
            }
            Terminator::Return(value) => Exit { destination: Destination::Return, arguments: self.values_of(&[value]) },
            Terminator::Unreachable => Exit::nowhere(),
        })
    }

    fn check_size(&self) -> Result<()> {
        if self.steps.max(self.folder.out.function.insts.len() - self.notes.count) > MAX_INSTRUCTIONS {
            return Err(Error::TooLong(self.folder.out.span));
        }
        Ok(())
    }

    /// The output value of an instruction that has no regions and calls nothing.
    #[inline(never)]
    fn instruction(&mut self, id: InstId) -> Result<Value> {
        let source = self.frame.source;
        let hlslc_ir::Inst { op, ty, immediate, operands, .. } = source.insts[id];
        let operands = self.values_of(source.list(operands));
        Ok(match op {
            Op::Variable => {
                let stays_in_memory = self.shared.usage.stays_in_memory(self.frame.id, id.into());
                let pointee = self.folder.types().pointee(ty).expect("a variable is a pointer");
                self.memory().declare(pointee, stays_in_memory)
            }
            Op::Load => {
                self.check_size()?;
                self.memory().load(operands[0])?
            }
            Op::Store => {
                self.check_size()?;
                self.memory().store(operands[0], operands[1])?;
                Value::ABSENT
            }
            Op::Extract if self.folder.matching::<1>(Op::Load, operands[0]).is_some() => {
                let index = self.folder.out.u32(immediate);
                self.memory().element(operands[0], index)?
            }
            Op::ExtractDynamic => self.memory().element(operands[0], operands[1])?,
            // After the first rebuild, the mark has been spread as a flag.
            Op::Precise if self.shared.phase != Phase::First => operands[0],
            Op::Partitioning if let Some(partitioning) = self.host.partitioning => self.folder.out.u32(partitioning),
            Op::WaveLaneIndex if self.host.may_repack_waves => self.folder.convergent(op, ty, immediate, &operands),
            _ if !self.folder.has_op(op)
                && let Some(fallback) = self.folder.out.module.fallback_for(source, id) =>
            {
                self.lacking_op(op, ty, &operands, fallback)?
            }
            _ => match op.effects() {
                Effects::Pure => self.folder.emit(op, ty, immediate, &operands),
                Effects::Convergent => self.folder.convergent(op, ty, immediate, &operands),
                Effects::Reads => self.memory().read(op, ty, immediate, &operands),
                Effects::Allocates | Effects::Writes | Effects::Synchronizes | Effects::Control => {
                    self.memory().write(op, ty, immediate, &operands)
                }
            },
        })
    }

    fn control(&mut self, inst: InstId, parent: RegionId) -> Result<Flow> {
        self.note_changes();
        let source = self.frame.source;
        let construct = source.construct(inst);
        let operands = source.operands(inst);
        match construct.kind {
            ConstructKind::If { then, otherwise } => self.branch(inst, parent, [then, otherwise]),
            ConstructKind::Loop { .. } => self.repeat(inst),
            ConstructKind::Switch { ref cases } => self.switch(construct, self.value(operands[0]), cases),
            ConstructKind::Scope { body } => self.scoped(Destination::Label(construct.merge), body),
        }
    }

    /// Reads a region that ends at `end` unless it leaves for somewhere further out.
    fn scoped(&mut self, end: Destination, body: RegionId) -> Result<Flow> {
        let scope = self.open_scope(end);
        let exit = self.region(body)?;
        Ok(self.close_scope(scope, end, exit))
    }

    /// Starts collecting the jumps to `destination`.
    fn open_join_point(&mut self, destination: Destination) {
        if let Destination::Label(label) = destination {
            self.labels[self.frame.first_label + label.as_u32() as usize] = self.join_points.len();
        }
        self.join_points.push(JoinPoint::new(self.definitions.checkpoint()));
    }

    /// Stops collecting, and puts the definitions back as they were.
    fn close_join_point(&mut self) -> JoinPoint {
        let point = self.join_points.pop().expect("join points are closed as they are opened");
        self.definitions.abandon(point.checkpoint);
        point
    }

    fn open_scope(&mut self, end: Destination) -> OpenScope {
        self.open_join_point(end);
        let out = &self.folder.out;
        OpenScope { first_inst: out.function.regions[out.region].insts.len(), visibility: self.folder.visibility() }
    }

    #[inline(never)]
    fn close_scope(&mut self, scope: OpenScope, end: Destination, exit: Exit) -> Flow {
        if let Some(point) = self.join_points.pop_if(|point| point.edges.is_empty()) {
            self.definitions.commit(point.checkpoint);
            return exit.seen_from(end);
        }
        // Something left early, so the code since the scope was opened moves into a region of its own.
        let outer = self.folder.out.region;
        let body = self.folder.out.new_region();
        let regions = &mut self.folder.out.function.regions;
        regions[body].insts = regions[outer].insts.split_off(scope.first_inst);
        self.folder.out.region = body;
        self.leave(exit);
        self.folder.out.region = outer;
        self.folder.hide_since(scope.visibility);
        let point = self.close_join_point();
        self.finish_construct(ConstructKind::Scope { body }, Hint::None, &[], &point)
    }

    /// Ends the current output region as the source region ended.
    fn leave(&mut self, exit: Exit) {
        let point = match (exit.destination, self.frame.return_point) {
            (Destination::Nowhere, _) => return,
            (Destination::Return, None) => return self.folder.out.terminate(Terminator::Return(exit.arguments[0])),
            (Destination::Return, Some(point)) => point,
            (Destination::Label(label), _) => self.labels[self.frame.first_label + label.as_u32() as usize],
        };
        self.joins.add_edge(&self.definitions, &mut self.join_points[point], self.folder.out.region, exit.arguments);
    }

    /// A new output region with what `fill` writes. The definitions are left as they were at its end.
    fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> Result<T>) -> Result<(RegionId, T)> {
        let hlslc_ir::Builder { region: outer, span, scope, .. } = self.folder.out;
        let inner = self.folder.out.new_region();
        let visibility = self.folder.visibility();
        self.folder.out.region = inner;
        self.folder.change_lanes();
        let result = fill(self)?;
        self.folder.out.region = outer;
        self.folder.out.span = span;
        self.folder.out.scope = scope;
        self.folder.hide_since(visibility);
        Ok((inner, result))
    }

    fn new_label(&mut self) -> LabelId {
        self.folder.out.function.labels.push(Label::default())
    }

    /// Appends a construct, and gives its merge.
    fn append_control(&mut self, kind: ConstructKind, hint: Hint, operands: &[Value]) -> LabelId {
        let merge = self.new_label();
        let construct = self.folder.out.function.constructs.push(Construct { kind, merge, hint });
        self.folder.append(Value::ABSENT, Op::Control, TypeId::VOID, construct.as_u32(), operands);
        merge
    }

    /// Appends a construct whose merge is `point`, which has been closed.
    fn finish_construct(&mut self, kind: ConstructKind, hint: Hint, operands: &[Value], point: &JoinPoint) -> Flow {
        let merge = self.append_control(kind, hint, operands);
        if point.edges.is_empty() {
            return Flow::Leaves(Exit::nowhere());
        }
        Flow::Continues(self.joins.join(&mut self.folder, &mut self.definitions, merge, &point.edges))
    }
}
