//! Finds barriers and derivatives that only some of the threads which must meet there may reach.
//!
//! The walk follows what is known to differ between those threads, from the entry point's inputs, through variables
//! and into calls. Memory and anything else that it cannot see into is taken to be the same for all.

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Family, Op, Stage, SystemValue};
use hlslc_sema::{
    Annotations, AttributeKind, ExprId, ExprKind, Function, FunctionId, Passing, Program, StmtId, StmtKind, Storage,
    Type, TypeId, VariableId,
};
use hlslc_source::{Diagnostic, Interner, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::parts::{ALL, Parts, Place, known_condition, picked, place};
use crate::{DIVERGENT_BARRIER, DIVERGENT_DERIVATIVE};

/// Calls that nest deeper are not followed.
const MAX_CALL_DEPTH: u32 = 24;
/// After this many statements the walk gives up, since nested loops are each walked twice.
const MAX_STEPS: u32 = 200_000;

/// What needs threads to stay together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hazard {
    /// The threads of a group.
    Barrier,
    /// The four pixels of a quad.
    Derivative,
}

impl Hazard {
    fn of(op: Op) -> Option<Self> {
        use Op::*;
        match op {
            GroupMemoryBarrierWithGroupSync | DeviceMemoryBarrierWithGroupSync | AllMemoryBarrierWithGroupSync => {
                Some(Self::Barrier)
            }
            Ddx | Ddy | DdxCoarse | DdyCoarse | DdxFine | DdyFine | Fwidth => Some(Self::Derivative),
            Sample | QueryLod | QueryLodUnclamped => Some(Self::Derivative),
            _ => None,
        }
    }

    fn stages(self) -> &'static [Stage] {
        match self {
            Self::Barrier => &[Stage::Compute, Stage::Mesh, Stage::Amplification],
            Self::Derivative => &[Stage::Pixel],
        }
    }
}

/// `stage` is that of a root without `[shader]`.
pub(crate) fn check(
    program: &Program,
    hazard: Hazard,
    stage: Option<Stage>,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for (id, function) in &program.functions {
        // A file that is checked without a profile has no roots, but its entry points can be told by their looks.
        let looks = || match function.annotations.semantic {
            _ if function.annotations.attributes.has(AttributeKind::NumThreads) => Some(Stage::Compute),
            Some((semantic, _)) if system_value(names.name(semantic)) == Some(SystemValue::Target) => {
                Some(Stage::Pixel)
            }
            _ => None,
        };
        let stage = match stage {
            Some(stage) => program.roots.contains(&id).then_some(stage),
            None => function.declared_stage(names).or_else(looks),
        };
        if stage.is_some_and(|stage| hazard.stages().contains(&stage))
            && program.functions.values().any(|it| it.alias.and_then(Hazard::of) == Some(hazard))
        {
            let (variables, summaries, flow) = Default::default();
            let mut walk = Walk { program, names, hazard, diagnostics, variables, summaries, flow, depth: 0, steps: 0 };
            let inputs = function
                .parameters
                .iter()
                .map(|&id| walk.input(function, program.variables[id].ty, &program.variables[id].annotations));
            let inputs = inputs.collect();
            walk.enter(id, inputs, Span::NONE);
        }
    }
}

fn system_value(semantic: &str) -> Option<SystemValue> {
    SystemValue::from_name(semantic.trim_end_matches(|character: char| character.is_ascii_digit()))
}

type Arguments = SmallVec<[Parts; 6]>;

/// What a call does, given what differs in its arguments.
#[derive(Clone, Default)]
struct Summary {
    result: Parts,
    /// Each parameter as the function leaves it.
    parameters: Arguments,
}

/// The conditions that have parted the threads, each by the way that it did.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// In this function: until the end of the branch.
    branch: Option<Span>,
    /// Until the end of the loop or the switch.
    broken: Option<Span>,
    /// Until the next round.
    continued: Option<Span>,
    /// Until the end of the function.
    returned: Option<Span>,
    /// The call that led here, and what had parted the threads before it.
    caller: Option<(Span, Span)>,
    result: Parts,
}

impl Flow {
    fn cause(&self) -> Option<Span> {
        self.broken.or(self.continued).or(self.branch).or(self.returned)
    }
}

struct Walk<'a> {
    program: &'a Program,
    names: &'a Interner,
    hazard: Hazard,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The parts of each that differ between threads.
    variables: SecondaryMap<VariableId, Parts>,
    /// By callee, arguments and whether the threads have parted.
    summaries: FxHashMap<(FunctionId, Arguments, bool), Summary>,
    flow: Flow,
    depth: u32,
    steps: u32,
}

fn all_if(condition: bool) -> Parts {
    if condition { ALL } else { 0 }
}

impl Walk<'_> {
    /// What differs in an input of the entry point.
    fn input(&self, entry: &Function, ty: TypeId, annotations: &Annotations) -> Parts {
        let types = &self.program.types;
        if let Type::Struct(id) = types[ty] {
            let fields = types.structs[id].fields.iter().take(Parts::BITS as usize - 1);
            return fields
                .rfold(0, |parts, field| parts << 1 | u64::from(self.input(entry, field.ty, &field.annotations) != 0));
        }
        let Some((semantic, _)) = annotations.semantic else { return 0 };
        let threads = entry.annotations.attributes.get(AttributeKind::NumThreads);
        let axes = (0..3)
            .filter(|&axis| threads.and_then(|it| it.integer(axis)) > Some(1))
            .fold(0, |parts, axis| parts | 1 << axis);
        match (self.hazard, system_value(self.names.name(semantic))) {
            (Hazard::Barrier, Some(SystemValue::DispatchThreadID | SystemValue::GroupThreadID)) => {
                if types.flat_count(ty) == 1 { all_if(axes & 1 != 0) } else { axes }
            }
            (Hazard::Barrier, Some(SystemValue::GroupIndex)) => all_if(axes != 0),
            (Hazard::Derivative, None | Some(SystemValue::Position | SystemValue::Barycentrics)) => {
                let is_float = types.as_numeric(ty).is_some_and(|(kind, _)| kind.is_float());
                all_if(is_float && !annotations.interpolation.contains(hlslc_ir::Interpolation::FLAT))
            }
            _ => 0,
        }
    }

    fn enter(&mut self, id: FunctionId, arguments: Arguments, call: Span) -> Summary {
        let function = &self.program.functions[id];
        let caller = self.flow.caller.or(self.flow.cause().map(|cause| (call, cause)));
        let key = (id, arguments, caller.is_some());
        if let Some(summary) = self.summaries.get(&key) {
            return summary.clone();
        }
        let Some(body) = function.body.filter(|_| self.depth < MAX_CALL_DEPTH) else { return Summary::default() };
        function.parameters.iter().zip(&key.1).for_each(|(&id, &parts)| self.variables[id] = parts);
        let outer = std::mem::replace(&mut self.flow, Flow { caller, ..Flow::default() });
        self.depth += 1;
        self.statement(body);
        self.depth -= 1;
        let result = std::mem::replace(&mut self.flow, outer).result;
        let summary =
            Summary { result, parameters: function.parameters.iter().map(|&id| self.variables[id]).collect() };
        self.summaries.insert(key, summary.clone());
        summary
    }

    fn statement(&mut self, id: StmtId) {
        self.steps += 1;
        let program = self.program;
        let cause = self.flow.cause();
        match program.bodies.stmts[id].kind {
            _ if self.steps > MAX_STEPS => {}
            StmtKind::Block(list) => program.bodies.stmt_list(list).iter().for_each(|&id| self.statement(id)),
            StmtKind::Expr(expr) => _ = self.value(expr),
            StmtKind::Declare(id) => {
                self.variables[id] = program.variables[id].initializer.map_or(0, |it| self.value(it))
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                let outer = self.branch_on(condition);
                let known = known_condition(program, condition);
                let arms = [Some(then).filter(|_| known != Some(false)), otherwise.filter(|_| known != Some(true))];
                arms.into_iter().flatten().for_each(|arm| self.statement(arm));
                self.flow.branch = outer;
            }
            StmtKind::Loop { condition, step, body, tests_first, .. } => {
                let outer = self.flow;
                // The second round sees what the first has made differ.
                for round in 0..2 {
                    condition.filter(|_| tests_first || round > 0).map(|condition| self.branch_on(condition));
                    self.statement(body);
                    self.flow.continued = outer.continued;
                    step.map(|step| self.value(step));
                }
                self.flow.branch = outer.branch;
                self.flow.broken = outer.broken;
            }
            StmtKind::Switch { selector, body, .. } => {
                let broken = self.flow.broken;
                let branch = self.branch_on(selector);
                program.bodies.stmt_list(body).iter().for_each(|&id| self.statement(id));
                self.flow.branch = branch;
                self.flow.broken = broken;
            }
            StmtKind::Break => self.flow.broken = cause,
            StmtKind::Continue => self.flow.continued = cause,
            StmtKind::Return(value) => {
                self.flow.result |= value.map_or(0, |value| self.value(value) | all_if(cause.is_some()));
                self.flow.returned = cause;
            }
            // A pixel that is discarded goes on helping its quad.
            StmtKind::Case(_) | StmtKind::Discard => {}
        }
    }

    /// Starts a branch, and returns what to restore at its end.
    fn branch_on(&mut self, condition: ExprId) -> Option<Span> {
        let outer = self.flow.branch;
        if self.value(condition) != 0 {
            self.flow.branch = outer.or(Some(self.program.bodies.exprs[condition].span));
        }
        outer
    }

    /// The parts of the value that differ between threads.
    fn value(&mut self, id: ExprId) -> Parts {
        let program = self.program;
        match program.bodies.exprs[id].kind {
            ExprKind::Variable(id) => self.variables[id],
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => {
                all_if(self.value(base) & picked(program, id) != 0)
            }
            ExprKind::Assign { place, value } => {
                let parts = self.value(value);
                self.assign(place, parts);
                parts
            }
            ExprKind::Update { place, value, .. } => {
                let parts = all_if(self.value(value) != 0) | self.value(place);
                self.assign(place, parts);
                parts
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let outer = self.branch_on(condition);
                let parts = self.value(then) | self.value(otherwise) | all_if(self.flow.branch != outer);
                self.flow.branch = outer;
                parts
            }
            ExprKind::Call(function, arguments) => self.call(id, function, program.bodies.expr_list(arguments)),
            _ => {
                let mut parts = 0;
                program.bodies.operands(id, |operand| parts |= self.value(operand));
                all_if(parts != 0)
            }
        }
    }

    fn assign(&mut self, target: ExprId, value: Parts) {
        let Ok(Place { variable, parts, depth, is_indexed }) = place(self.program, target, |_| {}) else { return };
        if !matches!(self.program.variables[variable].storage, Storage::Local | Storage::Parameter(_)) {
            return;
        }
        // Threads that do not get here keep the old value. Those that have returned no longer matter.
        let is_partial = self.flow.branch.or(self.flow.broken).or(self.flow.continued).is_some();
        let known = &mut self.variables[variable];
        match depth {
            0 => *known = value | all_if(is_partial),
            1 if !is_indexed => *known = *known & !parts | parts & all_if(value != 0 || is_partial),
            _ => *known |= parts & all_if(value != 0 || is_partial),
        }
    }

    fn call(&mut self, call: ExprId, id: FunctionId, arguments: &[ExprId]) -> Parts {
        let program = self.program;
        let function = &program.functions[id];
        let span = program.bodies.exprs[call].span;
        let values: Arguments = arguments.iter().map(|&argument| self.value(argument)).collect();
        let any = all_if(values.iter().any(|&parts| parts != 0));
        let summary = match function.alias {
            _ if !function.is_library => self.enter(id, values, span),
            Some(op) if Hazard::of(op) == Some(self.hazard) => {
                // The derivative of what is the same everywhere is zero, whoever is there.
                if self.hazard == Hazard::Barrier || any != 0 {
                    self.report(function, span);
                }
                return any;
            }
            Some(op) if op.family() == Family::Wave => return 0,
            _ => return any,
        };
        for ((&argument, &parameter), &parts) in arguments.iter().zip(&function.parameters).zip(&summary.parameters) {
            let parameter = &program.variables[parameter];
            if parameter.storage != Storage::Parameter(Passing::In) && parameter.is_modified {
                self.assign(argument, parts);
            }
        }
        summary.result
    }

    #[cold]
    fn report(&mut self, function: &Function, span: Span) {
        let own = self.flow.cause().map(|cause| (Span::NONE, cause));
        let Some((call, cause)) = own.or(self.flow.caller) else { return };
        let name = self.names.name(function.name);
        let (group, message, note, help) = match self.hazard {
            Hazard::Barrier => (
                DIVERGENT_BARRIER,
                format!("'{name}' waits for the whole group, but only some of its threads may get here"),
                "this differs between the threads",
                "let every thread reach the barrier, and put only the work under the condition",
            ),
            Hazard::Derivative => (
                DIVERGENT_DERIVATIVE,
                format!("'{name}' needs derivatives, but only some pixels of the quad may get here"),
                "this differs between the pixels",
                "call it before the branch, or give the level or the gradients yourself",
            ),
        };
        let warning = Diagnostic::warning(span, group, message).with_note(cause, note).with_help(help);
        self.diagnostics.push(if call.is_none() { warning } else { warning.with_note(call, "in this call") });
    }
}
