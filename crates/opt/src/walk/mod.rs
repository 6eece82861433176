//! The rebuilding walk. It reads a function in the order of its text and writes a new one, and on the way it
//! inlines calls, promotes variables, unrolls loops and sends every instruction through the [`Folder`].

mod branch;
mod join;
mod loops;
mod memory;
mod slots;
mod speculation;

pub use slots::Slot;

use crate::error::{Error, MAX_INSTRUCTIONS, Result};
use crate::fold::{Folder, Horizon, Rules};
use crate::unroll_policy::Loops;
use crate::usage::{Tables, Usage};
use cranelift_entity::PrimaryMap;
use hlslc_ir::{
    Builder, Construct, ConstructKind, Effects, Flags, Function, FunctionId, Hint, InstId, Label, LabelId, Module, Op,
    RegionId, Terminator, TypeId, Value, ValueKind, Values,
};
use join::{Joins, Target};
use memory::State;
use rustc_hash::FxHashMap;
use slots::Slots;

/// The loops that a walk tries to unroll.
#[derive(Debug, Clone, Copy)]
pub enum Unroll<'a> {
    Nothing,
    Hinted,
    Chosen(&'a Loops),
}

#[derive(Debug, Clone, Copy)]
pub struct Settings<'a> {
    pub rules: Rules,
    pub tables: Tables,
    /// Added to every instruction.
    pub flags: Flags,
    /// Whether small branches become selects.
    pub flatten: bool,
    /// False once [`Op::Precise`] has been spread as a flag.
    pub keeps_precise: bool,
    pub unroll: Unroll<'a>,
}

/// What a walk came across, which decides the passes after it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Outcome {
    pub has_unrolled: bool,
}

/// Rebuilds the functions that are called from outside, and empties the others.
pub fn rebuild(module: &mut Module, settings: Settings) -> Result<Outcome> {
    let sources = std::mem::take(&mut module.functions);
    let usage = Usage::of(module, &sources, settings.tables)?;
    module.functions = sources.values().map(|source| Function::new(source.name, source.span, source.result)).collect();
    let mut outcome = Outcome::default();
    let roots: Vec<_> = module.roots().collect();
    let placed: usize =
        sources.values().flat_map(|source| source.regions.values()).map(|region| region.insts.len()).sum();
    let expected = if settings.rules.scalarize { 3 * placed } else { placed } / roots.len().max(1) + 16;
    for root in roots {
        let mut walker = Walker::new(module, &sources, &usage, root, settings, expected);
        walker.root(root)?;
        outcome.has_unrolled |= walker.outcome.has_unrolled;
        let mut function = walker.folder.finish();
        walker.joins.aliases.apply(&mut function);
        module.functions[root] = function;
    }
    Ok(outcome)
}

/// A function that is being read.
#[derive(Clone, Copy)]
struct Frame<'s> {
    id: FunctionId,
    source: &'s Function,
    /// Where its part of [`Walker::values`] starts. Nothing is recursive, so one part a function is enough.
    values: usize,
    labels: usize,
    /// Absent in the outermost function.
    return_target: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// A label of the source.
    Label(LabelId),
    Return,
    Nowhere,
}

/// How a source region ended. Nothing has been written for it yet, since the output may simply go on.
#[derive(Debug)]
struct Exit {
    goal: Goal,
    arguments: Values,
}

impl Exit {
    fn nowhere() -> Self {
        Self { goal: Goal::Nowhere, arguments: Values::new() }
    }
}

/// After a construct: its results, or how the region ended inside it.
type Flow = std::result::Result<Values, Exit>;

/// Code that goes into the current output region, and gets a `Scope` only if something leaves it early.
#[derive(Clone, Copy)]
struct OpenScope {
    first_inst: usize,
    horizon: Horizon,
}

struct Walker<'s, 'm> {
    sources: &'s PrimaryMap<FunctionId, Function>,
    usage: &'s Usage,
    settings: Settings<'s>,
    frame: Frame<'s>,
    /// Where the parts of each function that has been called start.
    offsets: FxHashMap<FunctionId, (usize, usize)>,
    /// The output value of each source instruction.
    values: Vec<Value>,
    /// The place in `targets` of each source label.
    labels: Vec<usize>,
    /// By constant, the variable that stands for a private global's address.
    private_globals: Vec<Option<Value>>,
    folder: Folder<'m>,
    slots: Slots,
    joins: Joins,
    targets: Vec<Target>,
    unrolling: loops::Unrolling,
    steps: usize,
    outcome: Outcome,
}

impl<'s, 'm> Walker<'s, 'm> {
    fn new(
        module: &'m mut Module,
        sources: &'s PrimaryMap<FunctionId, Function>,
        usage: &'s Usage,
        root: FunctionId,
        settings: Settings<'s>,
        expected_insts: usize,
    ) -> Self {
        let source = &sources[root];
        let out = Builder::new(module, Function::new(source.name, source.span, source.result));
        Self {
            sources,
            usage,
            settings,
            frame: Frame { id: root, source, values: 0, labels: 0, return_target: None },
            offsets: FxHashMap::default(),
            values: vec![Value::ABSENT; source.insts.len()],
            labels: vec![0; source.labels.len()],
            private_globals: Vec::new(),
            folder: Folder::new(out, settings.rules, expected_insts),
            slots: Slots::default(),
            joins: Joins::default(),
            targets: Vec::new(),
            unrolling: loops::Unrolling::default(),
            steps: 0,
            outcome: Outcome::default(),
        }
    }

    fn root(&mut self, id: FunctionId) -> Result<()> {
        let (source, usage) = (self.frame.source, self.usage);
        for _ in Slot::SHARED {
            self.slots.push(self.folder.token());
        }
        for &address in &usage.private_globals {
            let ty = self.folder.out.pointee(address);
            let variable = self.state().declare(ty, usage.is_pinned(id, address).then_some(usage));
            let at = address.as_constant().expect("an address is a constant").as_u32() as usize;
            self.private_globals.resize(self.private_globals.len().max(at + 1), None);
            self.private_globals[at] = Some(variable);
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

    fn state(&mut self) -> State<'_, 'm> {
        State { folder: &mut self.folder, slots: &mut self.slots }
    }

    fn value(&self, source: Value) -> Value {
        match source.kind() {
            ValueKind::Inst(inst) => self.values[self.frame.values + inst.as_u32() as usize],
            ValueKind::Constant(id) => {
                self.private_globals.get(id.as_u32() as usize).copied().flatten().unwrap_or(source)
            }
        }
    }

    #[inline]
    fn values_of(&self, sources: &[Value]) -> Values {
        // Copying a slice of unknown length is a call, which costs more than the rest of this.
        if let Some(mut short) = sources.first().filter(|_| sources.len() <= 4).map(|&first| [first; 4]) {
            short.iter_mut().zip(sources).for_each(|(value, &source)| *value = self.value(source));
            return Values::from_buf_and_len(short, sources.len());
        }
        sources.iter().map(|&source| self.value(source)).collect()
    }

    fn bind(&mut self, source: InstId, value: Value) {
        self.values[self.frame.values + source.as_u32() as usize] = value;
    }

    fn bind_label(&mut self, label: LabelId, values: &[Value]) {
        for (&parameter, &value) in self.frame.source.labels[label].parameters.iter().zip(values) {
            self.bind(parameter, value);
        }
    }

    /// Reads a source region into the current output region.
    fn region(&mut self, id: RegionId) -> Result<Exit> {
        let source = self.frame.source;
        let region = &source.regions[id];
        self.steps += region.insts.len() + 1;
        self.folder.out.function.regions[self.folder.out.region].insts.reserve(region.insts.len());
        for &id in &region.insts {
            let inst = &source.insts[id];
            self.folder.out.span = inst.span.or(self.folder.out.span);
            self.folder.flags = inst.flags | self.settings.flags;
            let flow = match inst.op {
                Op::Control => self.control(id)?.map(|results| self.bind_label(source.construct(id).merge, &results)),
                Op::Call => self.call(id)?.map(|results| self.bind(id, results[0])),
                _ => Ok(self.instruction(id)?),
            };
            if let Err(exit) = flow {
                return Ok(exit);
            }
        }
        self.check_size()?;
        Ok(match region.terminator {
            Terminator::Jump(label, list) => {
                Exit { goal: Goal::Label(label), arguments: self.values_of(source.list(list)) }
            }
            Terminator::Return(value) => Exit { goal: Goal::Return, arguments: self.values_of(&[value]) },
            Terminator::Unreachable => Exit::nowhere(),
        })
    }

    fn check_size(&self) -> Result<()> {
        let is_too_long = self.steps.max(self.folder.out.function.insts.len()) > MAX_INSTRUCTIONS;
        if is_too_long { Err(Error::TooLong(self.folder.out.span)) } else { Ok(()) }
    }

    #[inline(never)]
    fn instruction(&mut self, id: InstId) -> Result<()> {
        let (source, usage) = (self.frame.source, self.usage);
        let inst = &source.insts[id];
        let (op, ty, immediate, operands) =
            (inst.op, inst.ty, inst.immediate, self.values_of(source.list(inst.operands)));
        let value = match op {
            Op::Variable => {
                let pinned = usage.is_pinned(self.frame.id, id.into()).then_some(usage);
                let pointee = self.folder.types().pointee(ty).expect("a variable is a pointer");
                self.state().declare(pointee, pinned)
            }
            Op::Load => {
                self.check_size()?;
                self.state().load(operands[0])?
            }
            Op::Store => {
                self.check_size()?;
                return self.state().store(operands[0], operands[1]);
            }
            Op::Extract if self.folder.matching::<1>(Op::Load, operands[0]).is_some() => {
                let index = self.folder.out.u32(immediate);
                self.state().element(operands[0], index)?
            }
            Op::Precise if !self.settings.keeps_precise => operands[0],
            Op::ExtractDynamic => self.state().element(operands[0], operands[1])?,
            _ => match op.effects() {
                Effects::Pure => self.folder.emit(op, ty, immediate, &operands),
                Effects::Convergent => self.folder.convergent(op, ty, immediate, &operands),
                Effects::Reads => self.state().read(op, ty, immediate, &operands),
                Effects::Allocates | Effects::Writes | Effects::Synchronizes | Effects::Control => {
                    self.state().write(op, ty, immediate, &operands)
                }
            },
        };
        self.bind(id, value);
        Ok(())
    }

    #[inline(never)]
    fn call(&mut self, inst: InstId) -> Result<Flow> {
        let caller = self.frame;
        let id = FunctionId::from_u32(caller.source.insts[inst].immediate);
        let arguments = self.values_of(caller.source.operands(inst));
        let source = &self.sources[id];
        let (values, labels) = *self.offsets.entry(id).or_insert_with(|| {
            let starts = (self.values.len(), self.labels.len());
            self.values.resize(starts.0 + source.insts.len(), Value::ABSENT);
            self.labels.resize(starts.1 + source.labels.len(), 0);
            starts
        });
        self.frame = Frame { id, source, values, labels, return_target: Some(self.targets.len()) };
        source.parameters.iter().zip(arguments).for_each(|(&parameter, argument)| self.bind(parameter, argument));
        let scope = self.open_scope(Goal::Return);
        let exit = self.region(Function::BODY)?;
        let flow = self.close_scope(scope, Goal::Return, exit);
        self.frame = caller;
        Ok(flow)
    }

    fn control(&mut self, inst: InstId) -> Result<Flow> {
        let source = self.frame.source;
        let (construct, operands) = (source.construct(inst), source.operands(inst));
        match construct.kind {
            ConstructKind::If { then, otherwise } => self.branch(construct, self.value(operands[0]), [then, otherwise]),
            ConstructKind::Loop { .. } => self.repeat(inst),
            ConstructKind::Switch { ref cases } => self.switch(construct, self.value(operands[0]), cases),
            ConstructKind::Scope { body } => self.scoped(construct.merge, body),
        }
    }

    /// Reads a region that ends at `label` unless it leaves for somewhere further out.
    fn scoped(&mut self, label: LabelId, body: RegionId) -> Result<Flow> {
        let scope = self.open_scope(Goal::Label(label));
        let exit = self.region(body)?;
        Ok(self.close_scope(scope, Goal::Label(label), exit))
    }

    /// Starts collecting the jumps to `goal`.
    fn open_target(&mut self, goal: Goal) {
        if let Goal::Label(label) = goal {
            self.labels[self.frame.labels + label.as_u32() as usize] = self.targets.len();
        }
        self.targets.push(Target::new(self.slots.open()));
    }

    /// Stops collecting, and puts the slots back as they were.
    fn close_target(&mut self) -> Target {
        let target = self.targets.pop().expect("targets are closed as they are opened");
        self.slots.abandon(target.mark);
        target
    }

    fn open_scope(&mut self, goal: Goal) -> OpenScope {
        self.open_target(goal);
        let out = &self.folder.out;
        OpenScope { first_inst: out.function.regions[out.region].insts.len(), horizon: self.folder.horizon() }
    }

    #[inline(never)]
    fn close_scope(&mut self, scope: OpenScope, goal: Goal, exit: Exit) -> Flow {
        if let Some(target) = self.targets.pop_if(|target| target.edges.is_empty()) {
            self.slots.commit(target.mark);
            return if exit.goal == goal { Ok(exit.arguments) } else { Err(exit) };
        }
        let (outer, body) = (self.folder.out.region, self.folder.out.new_region());
        let regions = &mut self.folder.out.function.regions;
        regions[body].insts = regions[outer].insts.split_off(scope.first_inst);
        self.folder.out.region = body;
        self.leave(exit);
        self.folder.out.region = outer;
        self.folder.hide(scope.horizon);
        let target = self.close_target();
        self.finish(ConstructKind::Scope { body }, Hint::None, &[], &target)
    }

    /// Ends the current output region as the source region ended.
    fn leave(&mut self, exit: Exit) {
        let target = match (exit.goal, self.frame.return_target) {
            (Goal::Nowhere, _) => return,
            (Goal::Return, None) => return self.folder.out.terminate(Terminator::Return(exit.arguments[0])),
            (Goal::Return, Some(target)) => target,
            (Goal::Label(label), _) => self.labels[self.frame.labels + label.as_u32() as usize],
        };
        self.joins.add_edge(&self.slots, &mut self.targets[target], self.folder.out.region, exit.arguments);
    }

    /// A new output region with what `fill` writes. The slots are left as they were at its end.
    fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> Result<T>) -> Result<(RegionId, T)> {
        let (inner, horizon) = (self.folder.out.new_region(), self.folder.horizon());
        let outer = std::mem::replace(&mut self.folder.out.region, inner);
        self.folder.change_lanes();
        let result = fill(self)?;
        self.folder.out.region = outer;
        self.folder.hide(horizon);
        Ok((inner, result))
    }

    fn new_label(&mut self) -> LabelId {
        self.folder.out.function.labels.push(Label::default())
    }

    fn append_control(&mut self, kind: ConstructKind, hint: Hint, operands: &[Value]) -> LabelId {
        let merge = self.new_label();
        let construct = self.folder.out.function.constructs.push(Construct { kind, merge, hint });
        self.folder.append(Value::ABSENT, Op::Control, TypeId::VOID, construct.as_u32(), operands);
        merge
    }

    /// Appends a construct whose merge is `target`, which has been closed.
    fn finish(&mut self, kind: ConstructKind, hint: Hint, operands: &[Value], target: &Target) -> Flow {
        let merge = self.append_control(kind, hint, operands);
        if target.edges.is_empty() {
            return Err(Exit::nowhere());
        }
        Ok(self.joins.join(&mut self.folder, &mut self.slots, merge, &target.edges))
    }
}
