//! Turns the notes of a finished function into the [`Steps`] that a debugger is given.
//!
//! The function is read in the order of its text, with two tables of every scalar of every variable: what it *is*, by the
//! notes so far, and what the debugger *shows*. At each stop the variables in sight are brought up to date. So what is
//! shown during a statement is what was true at its start, however its instructions have been merged or moved.
//!
//! A debugger may follow control, or may take the steps in the order of the text. To be right for both, what a region has
//! shown is withdrawn at its end, and shown anew at the next stop:
//!
//! ```text
//! x = %a
//! if %c { x = %b ... x = none } else { x = %a ... x = none } done(%p)
//! x = %p
//! ```
//!
//! An instruction has its own line only within its own statement. One that was moved there from elsewhere, such as out of
//! a branch, has the line of the statement, so that a debugger never visits a line that the source would not run.

use crate::shown_constants::show_constants;
use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_ir::{
    ConstructKind, DebugInfo, Function, InstId, LexicalScopeId, LocalId, MOST_TRACKED_SCALARS, Module, Op, Point,
    RegionId, Run, SourceScopeId, SourceScopeKind, Step, Steps, Terminator, Update, Value,
};
use hlslc_source::Span;
use smallvec::SmallVec;
use std::ops::Range;

/// Takes the notes out of the code. Only at `-Od` do the stops stay, for a back end to give each an instruction.
pub fn plan_steps(module: &mut Module, optimizes: bool) {
    if module.debug.is_empty() {
        return;
    }
    let functions = module.functions_in_use();
    show_constants(module, &functions);
    let mut sizes = SecondaryMap::new();
    let DebugInfo { locals, extents, .. } = &mut module.debug;
    for (id, local) in &*locals {
        sizes[id] = extents.scalars(&module.types, local.ty);
    }
    let mut valued = EntitySet::new();
    for function in functions.iter().map(|&id| &module.functions[id]) {
        let notes = function.instructions().filter(|&inst| function.insts[inst].op == Op::Declare);
        for note in notes.filter(|&note| function.operands(note)[0] != Value::ABSENT) {
            valued.insert(module.debug.part_of(function, note).local);
        }
    }
    let has_calls = functions.iter().any(|&id| module.functions[id].is_noinline);
    for id in functions {
        let function = &module.functions[id];
        let mut planner = Planner {
            info: &module.debug,
            function,
            optimizes,
            valued: &valued,
            has_calls,
            loop_depth: 0,
            variables: Variables::new(&sizes),
            scopes: Scopes::default(),
            stop: Stop { scope: SourceScopeId::OUTERMOST, span: Span::NONE },
            compound: EntitySet::new(),
            is_at_header: false,
            place: None,
            pending: Vec::new(),
            steps: Steps::default(),
        };
        planner.enter(SourceScopeId::OUTERMOST);
        planner.region(Function::BODY);
        let steps = planner.steps;
        let function = &mut module.functions[id];
        function.steps = Some(Box::new(steps));
        let Function { regions, insts, .. } = function;
        for region in regions.values_mut() {
            region.insts.retain(|&inst| is_code(insts[inst].op, optimizes));
        }
    }
}

fn is_code(op: Op, optimizes: bool) -> bool {
    !op.is_note() || op == Op::Stop && !optimizes
}

/// One scalar of a variable: a value, and which of its scalars.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    value: Value,
    offset: u32,
}

impl Slot {
    const NONE: Self = Self { value: Value::ABSENT, offset: 0 };
    /// What is shown depends on the way that control came.
    const UNKNOWN: Self = Self { value: Value::ABSENT, offset: u32::MAX };
}

/// The two tables.
struct Variables<'a> {
    /// In scalars.
    sizes: &'a SecondaryMap<LocalId, u32>,
    /// Each variable's part of the tables, from its first note on.
    slots: SecondaryMap<LocalId, Range<usize>>,
    current: Vec<Slot>,
    shown: Vec<Slot>,
    /// What the open regions have overwritten in `current`.
    overwritten: Vec<(LocalId, usize, Slot)>,
    /// Where they have changed `shown`.
    changed: Vec<(LocalId, usize)>,
    /// The variables on which the tables may differ.
    stale: Vec<LocalId>,
    is_stale: EntitySet<LocalId>,
    /// Those that may have lived before, and have not been shown since their scope opened.
    reborn: EntitySet<LocalId>,
}

impl<'a> Variables<'a> {
    fn new(sizes: &'a SecondaryMap<LocalId, u32>) -> Self {
        Self {
            sizes,
            slots: SecondaryMap::new(),
            current: Vec::new(),
            shown: Vec::new(),
            overwritten: Vec::new(),
            changed: Vec::new(),
            stale: Vec::new(),
            is_stale: EntitySet::new(),
            reborn: EntitySet::new(),
        }
    }

    fn mark_stale(&mut self, local: LocalId) {
        if !self.slots[local].is_empty() && self.is_stale.insert(local) {
            self.stale.push(local);
        }
    }

    fn set(&mut self, local: LocalId, at: usize, slot: Slot) {
        let old = std::mem::replace(&mut self.current[at], slot);
        if old != slot {
            self.overwritten.push((local, at, old));
        }
    }

    fn track(&mut self, local: LocalId) {
        if self.slots[local].is_empty() {
            let size = self.sizes[local];
            let end = self.current.len() + if size > MOST_TRACKED_SCALARS { 1 } else { size as usize };
            self.slots[local] = self.current.len()..end;
            self.current.resize(end, Slot::NONE);
            self.shown.resize(end, Slot::NONE);
        }
    }

    fn declare(&mut self, part: hlslc_ir::Part, value: Value) {
        let local = part.local;
        let size = self.sizes[local];
        if value == Value::ABSENT && self.slots[local].is_empty() && !self.reborn.contains(local) {
            return;
        }
        self.track(local);
        let first = self.slots[local].start;
        let slot = |at: u32| if value == Value::ABSENT { Slot::NONE } else { Slot { value, offset: part.offset + at } };
        if size > MOST_TRACKED_SCALARS {
            self.set(local, first, if part.count == size { slot(0) } else { Slot::NONE });
        } else {
            for at in 0..part.count {
                self.set(local, first + (part.start + at) as usize, slot(at));
            }
        }
        self.mark_stale(local);
    }

    fn clear(&mut self, local: LocalId) {
        for at in self.slots[local].clone() {
            self.set(local, at, Slot::NONE);
        }
    }

    fn roll_back(&mut self, length: usize) {
        while self.overwritten.len() > length
            && let Some((local, at, old)) = self.overwritten.pop()
        {
            self.current[at] = old;
            self.mark_stale(local);
        }
    }

    /// Makes a debugger show `wanted` of each slot of a variable. Gives nothing if it does already.
    fn show(&mut self, local: LocalId, wanted: impl Fn(&Self, usize) -> Slot) -> Option<Update> {
        let slots = self.slots[local].clone();
        let is_reborn = self.reborn.remove(local) && slots.clone().any(|at| wanted(self, at) == Slot::NONE);
        if is_reborn {
            self.shown[slots.clone()].fill(Slot::UNKNOWN);
        }
        if slots.clone().all(|at| wanted(self, at) == self.shown[at]) {
            return None;
        }
        let count = if self.sizes[local] > MOST_TRACKED_SCALARS { self.sizes[local] } else { 1 };
        let mut runs = SmallVec::<[Run; 1]>::new();
        for (start, at) in (0..).zip(slots) {
            let slot = wanted(self, at);
            let is_new = std::mem::replace(&mut self.shown[at], slot) != slot;
            if is_new {
                self.changed.push((local, at));
            }
            let Slot { value, offset } = slot;
            match runs.last_mut() {
                Some(last) if value == Value::ABSENT && (last.value, last.is_new) == (value, is_new) => last.count += 1,
                Some(last) if value != Value::ABSENT && last.value == value && last.offset + last.count == offset => {
                    last.count += 1;
                    last.is_new |= is_new;
                }
                _ => runs.push(Run { start, count, value, offset, is_new }),
            }
        }
        Some(Update { local, runs, is_reborn })
    }

    /// Ends a region whose changes start at `first`. Gives the updates that withdraw them, for the variables in sight.
    fn withdraw(&mut self, first: usize, is_in_sight: impl Fn(LocalId) -> bool) -> Vec<Update> {
        let mut changed = self.changed.split_off(first);
        changed.sort_unstable_by_key(|&(_, at)| at);
        let mut updates = Vec::new();
        for of_one in changed.chunk_by(|x, y| x.0 == y.0) {
            let local = of_one[0].0;
            if is_in_sight(local) {
                let wanted = |this: &Self, at| match of_one.binary_search_by_key(&at, |&(_, at)| at) {
                    Ok(_) if this.shown[at].value != Value::ABSENT => Slot::NONE,
                    _ => this.shown[at],
                };
                updates.extend(self.show(local, wanted));
            }
            for &(_, at) in of_one {
                self.shown[at] = Slot::UNKNOWN;
            }
            self.mark_stale(local);
        }
        self.changed.truncate(first);
        updates
    }

    /// Makes a variable's next update give all of it that has been shown.
    fn forget_shown(&mut self, local: LocalId) {
        for slot in self.shown[self.slots[local].clone()].iter_mut().filter(|slot| **slot != Slot::NONE) {
            *slot = Slot::UNKNOWN;
        }
    }
}

/// The functions and blocks that the code is in. Nothing is recursive, so each is open at most once.
#[derive(Default)]
struct Scopes {
    /// Outermost first.
    open: Vec<(SourceScopeId, LexicalScopeId)>,
    /// For one that is open, the frame that it is in.
    frames: SecondaryMap<LexicalScopeId, Option<SourceScopeId>>,
    /// The copy of each that was opened last.
    copies: SecondaryMap<LexicalScopeId, Option<SourceScopeId>>,
    /// The copies that have been open. An unrolled loop opens each of its own again.
    visited: EntitySet<SourceScopeId>,
}

impl Scopes {
    fn innermost(&self) -> SourceScopeId {
        self.open.last().map_or(SourceScopeId::OUTERMOST, |&(scope, _)| scope)
    }

    fn is_open(&self, lexical: LexicalScopeId) -> bool {
        self.frames[lexical].is_some()
    }

    /// Whether it is open in the innermost function.
    fn is_in_sight(&self, lexical: LexicalScopeId) -> bool {
        self.open.last().is_some_and(|&(_, innermost)| self.frames[innermost] == self.frames[lexical])
    }
}

#[derive(Clone, Copy)]
struct Stop {
    /// The statement's.
    scope: SourceScopeId,
    /// [`Span::NONE`] once a construct has begun, since the variables may have changed in it.
    span: Span,
}

struct Planner<'a> {
    info: &'a DebugInfo,
    function: &'a Function,
    optimizes: bool,
    /// The variables that have a value somewhere in the module.
    valued: &'a EntitySet<LocalId>,
    /// Whether some functions stay functions. They run more than once, and share the variables of what is inlined.
    has_calls: bool,
    loop_depth: u32,
    variables: Variables<'a>,
    scopes: Scopes,
    stop: Stop,
    /// The statements that have been seen to hold others.
    compound: EntitySet<SourceScopeId>,
    /// Whether a loop has begun since that stop. The notes there are about what the last iteration may have withdrawn.
    is_at_header: bool,
    /// The scope and span of the last step, unless a block may have begun since.
    place: Option<(SourceScopeId, Span)>,
    /// The steps since the last instruction.
    pending: Vec<Step>,
    steps: Steps,
}

impl Planner<'_> {
    fn region(&mut self, id: RegionId) {
        let function = self.function;
        let region = &function.regions[id];
        let is_jump = matches!(region.terminator, Terminator::Jump(..));
        // A back end may give no block to a region that only jumps, so no variable changes there.
        if is_jump && !region.insts.iter().any(|&inst| is_code(function.insts[inst].op, self.optimizes)) {
            return self.arrive(Point::End(id), Span::NONE);
        }
        let first_overwritten = self.variables.overwritten.len();
        let first_changed = self.variables.changed.len();
        for &inst in &region.insts {
            let op = function.insts[inst].op;
            match op {
                Op::Declare => self.declare(inst),
                Op::Stop => self.stop(inst),
                _ => {}
            }
            if is_code(op, self.optimizes) {
                self.arrive(Point::Before(inst), self.line_of(inst));
            }
            if op == Op::Control {
                self.construct(inst);
            }
        }
        let mut span = self.stop.span;
        if id != Function::BODY {
            let is_in_sight = |local: LocalId| self.scopes.is_in_sight(self.info.locals[local].scope);
            let updates = self.variables.withdraw(first_changed, is_in_sight);
            self.add_step(updates, true);
            self.variables.roll_back(first_overwritten);
            // The stop has had its own instruction, with its variables.
            if !self.optimizes {
                span = Span::NONE;
            }
        }
        self.arrive(Point::End(id), span);
    }

    fn construct(&mut self, control: InstId) {
        let stop = Stop { span: Span::NONE, ..self.stop };
        let scope = self.scopes.innermost();
        self.stop = stop;
        self.place = None;
        let kind = &self.function.construct(control).kind;
        let loops = u32::from(matches!(kind, ConstructKind::Loop { .. }));
        self.loop_depth += loops;
        for region in kind.regions() {
            self.is_at_header |= matches!(*kind, ConstructKind::Loop { body, .. } if body == region);
            self.region(region);
            self.enter(scope);
            self.stop = stop;
            self.place = None;
        }
        self.loop_depth -= loops;
    }

    fn declare(&mut self, note: InstId) {
        self.enter(self.function.insts[note].scope);
        let part = self.info.part_of(self.function, note);
        if self.scopes.is_open(self.info.locals[part.local].scope) {
            if self.is_at_header {
                self.variables.forget_shown(part.local);
                self.revive(part.local);
            }
            self.variables.declare(part, self.function.operands(note)[0]);
        }
    }

    fn stop(&mut self, note: InstId) {
        let hlslc_ir::Inst { scope, span, .. } = self.function.insts[note];
        self.enter(scope);
        self.stop = Stop { scope, span };
        let mut around = self.function.scopes_from(scope).skip(1);
        if let Some((outer, _)) = around.find(|(_, scope)| scope.kind != SourceScopeKind::Block) {
            self.compound.insert(outer);
        }
        self.is_at_header = false;
        let mut updates = Vec::new();
        for local in std::mem::take(&mut self.variables.stale) {
            let scope = self.info.locals[local].scope;
            if self.scopes.is_open(scope) && !self.scopes.is_in_sight(scope) {
                // A caller's variable waits for the return.
                self.variables.stale.push(local);
                continue;
            }
            self.variables.is_stale.remove(local);
            if self.scopes.is_open(scope) {
                updates.extend(self.variables.show(local, |variables, at| variables.current[at]));
            }
        }
        updates.sort_unstable_by_key(|update| update.local.as_u32());
        self.add_step(updates, false);
    }

    fn add_step(&mut self, updates: Vec<Update>, ends_region: bool) {
        if !updates.is_empty() {
            self.pending.push(Step { updates, scope: self.scopes.innermost(), span: Span::NONE, ends_region });
        }
    }

    /// The span that a debugger shows for an instruction.
    fn line_of(&self, id: InstId) -> Span {
        let mut scopes = self.function.scopes_from(self.function.insts[id].scope);
        let statement = scopes.find(|(_, scope)| scope.kind == SourceScopeKind::Statement || scope.lexical.is_some());
        let is_rearrangement = matches!(self.function.insts[id].op, Op::Construct | Op::Extract | Op::Swizzle)
            || self.compound.contains(self.stop.scope);
        match statement {
            // The variables are still those of the first iteration.
            _ if self.is_at_header => Span::NONE,
            // This only sorts out what the branches of a construct have made.
            _ if self.stop.span == Span::NONE && is_rearrangement => Span::NONE,
            Some((id_of_statement, scope)) if id_of_statement == self.stop.scope && scope.lexical.is_none() => {
                self.function.insts[id].span.or(self.stop.span)
            }
            _ => self.stop.span,
        }
    }

    /// Gives a point the steps that lead to it.
    fn arrive(&mut self, point: Point, span: Span) {
        let shown = self.function.shown_scopes(self.stop.scope).next();
        let scope = shown.map_or(SourceScopeId::OUTERMOST, |(scope, _)| scope);
        let has_moved = self.place.replace((scope, span)) != Some((scope, span));
        match self.pending.last_mut() {
            Some(last) if last.scope == scope => last.span = span,
            None if !has_moved => return,
            _ => self.pending.push(Step { updates: Vec::new(), scope, span, ends_region: false }),
        }
        self.steps.0.insert(point, std::mem::take(&mut self.pending));
    }

    /// Opens the scopes around `scope`, and closes all others. A variable loses its value when its scope closes.
    fn enter(&mut self, scope: SourceScopeId) {
        let mut entered = SmallVec::<[_; 4]>::new();
        let mut common = None;
        for (copy, lexical) in self.function.shown_scopes(scope) {
            if self.scopes.is_open(lexical) && self.scopes.copies[lexical] == Some(copy) {
                common = Some(copy);
                break;
            }
            entered.push((copy, lexical));
        }
        while let Some((_, lexical)) = self.scopes.open.pop_if(|&mut (copy, _)| Some(copy) != common) {
            self.scopes.frames[lexical] = None;
            for &local in &self.info.scopes[lexical].locals {
                self.variables.clear(local);
            }
        }
        for (copy, lexical) in entered.into_iter().rev() {
            self.scopes.open.push((copy, lexical));
            self.scopes.frames[lexical] = Some(self.function.frame_of(copy));
            let was_open_before = !self.scopes.visited.insert(copy);
            let is_another_call = self.scopes.copies[lexical].replace(copy) != Some(copy);
            for &local in &self.info.scopes[lexical].locals {
                if is_another_call {
                    self.variables.forget_shown(local);
                }
                if self.has_calls && self.valued.contains(local) {
                    self.variables.track(local);
                }
                if self.loop_depth > 0 || self.has_calls || is_another_call && was_open_before {
                    self.revive(local);
                }
                self.variables.mark_stale(local);
            }
        }
    }

    /// Makes a variable's next update withdraw whatever it may have been given elsewhere.
    fn revive(&mut self, local: LocalId) {
        if self.valued.contains(local) {
            self.variables.reborn.insert(local);
        }
    }
}
