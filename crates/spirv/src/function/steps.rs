//! Puts a function's [steps](hlslc_ir::Steps) into its code, as scopes, lines and values.
//!
//! Whether a value has an id is known only when all the code has been written, since a deferred instruction is written on
//! demand. So the writer only leaves [marks](Mark), and the debug instructions are inserted at those afterwards.
//!
//! Two habits of RenderDoc shape the output. It keeps a `DebugValue` with the scope that the instruction is in, so each is
//! written in the scope of its variable. And it takes a step on each, so they come before the statement's `DebugLine`, on no
//! line: whatever has a line shows all its variables.

use super::Body;
use super::pieces::{Piece, Source, holds_struct};
use crate::binary::{Id, Words};
use crate::debug::{Debug, Rich};
use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_ir::{InstId, LocalId, Point, SourceScopeId, Step, Steps, TypeId, Update};
use hlslc_source::Span;
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op as Spv, StorageClass};

/// A place in the code, with the `sequence` of the last instruction before it.
pub struct Mark {
    /// `None` at the start of a block.
    point: Option<Point>,
    position: u32,
    sequence: u32,
}

/// A piece that a variable has been given in, on some way through the function.
#[derive(Clone)]
struct Given {
    piece: Piece,
    /// Whether that still holds, in the order of the text.
    is_current: bool,
}

impl Body<'_, '_> {
    /// Marks a point, or else the start of a block.
    #[inline]
    pub(super) fn mark(&mut self, point: Option<Point>) {
        match self.debug {
            Debug::Nothing => {}
            Debug::Lines(_, line) => {
                line.take_if(|_| point.is_none());
            }
            Debug::Rich(_) => {
                self.marks.push(Mark { point, position: self.code.section.position() as u32, sequence: self.sequence })
            }
        }
    }

    /// Tells the debug information that an instruction comes next.
    pub(super) fn locate(&mut self, id: InstId, is_deferred: bool) {
        self.mark(Some(Point::Before(id)));
        if !is_deferred {
            self.debug.line(self.writer, &mut self.code.section, self.function.insts[id].span);
        }
    }

    /// An instruction that does nothing. RenderDoc would pass over an `OpNop`.
    pub(super) fn stop(&mut self) -> Id {
        let zero = self.u32(0);
        self.emit(Spv::CopyObject, TypeId::U32, &[zero])
    }

    /// Describes the function, whose code is complete.
    pub(super) fn write_steps(&mut self, id: Id, is_entry_point: bool) {
        let Some(steps) = &self.function.steps else { return };
        let Debug::Rich(mut rich) = std::mem::replace(self.debug, Debug::Nothing) else { return };
        if let Some(lexical) = self.function.source_scopes[SourceScopeId::OUTERMOST].lexical {
            let described = rich.scope(self.writer, lexical);
            if is_entry_point {
                rich.entry_point(self.writer, described);
            }
            rich.note_globals(self.writer, self.variables);
            let mut stepper = Stepper {
                body: self,
                rich: &mut rich,
                inlined_at: SecondaryMap::new(),
                as_rows: EntitySet::new(),
                given: SecondaryMap::new(),
                copies: FxHashMap::default(),
                wanted: (SourceScopeId::OUTERMOST, Span::NONE),
                scope: None,
                line: None,
            };
            stepper.run(steps, [described, id]);
        }
        *self.debug = Debug::Rich(rich);
    }
}

struct Stepper<'s, 'w, 'a> {
    body: &'s mut Body<'w, 'a>,
    rich: &'s mut Rich<'a>,
    inlined_at: SecondaryMap<SourceScopeId, Id>,
    /// The variables with a matrix that is not always in one piece.
    as_rows: EntitySet<LocalId>,
    given: SecondaryMap<LocalId, Vec<Given>>,
    /// The memory for each struct of each variable, by its first scalar.
    copies: FxHashMap<(LocalId, u32, TypeId), Id>,
    /// The place of the next instruction.
    wanted: (SourceScopeId, Span),
    /// What the current block has been told: its scope, and its file and line.
    scope: Option<SourceScopeId>,
    line: Option<(Id, u32)>,
}

impl Stepper<'_, '_, '_> {
    fn run(&mut self, steps: &Steps, definition: [Id; 2]) {
        let marks = std::mem::take(&mut self.body.marks);
        let updates = marks.iter().filter_map(|mark| mark.point).flat_map(|point| steps.at(point));
        for update in updates.flat_map(|step| &step.updates) {
            if !self.as_rows.contains(update.local) && self.body.splits_matrix(&mut self.rich.extents, update) {
                self.as_rows.insert(update.local);
            }
        }
        self.insert(0, 0, |this| {
            this.enter(SourceScopeId::OUTERMOST);
            this.write(DebugOp::DebugFunctionDefinition, &definition);
        });
        let mut marks = marks.into_iter().peekable();
        while let Some(Mark { point, mut position, sequence }) = marks.next() {
            if point.is_none() {
                position = self.after_phis(position);
                self.scope = None;
                self.line = None;
            }
            let is_written =
                matches!(point, Some(Point::Before(inst)) if self.body.written[inst.as_u32() as usize].id != 0);
            let has_code = is_written || marks.peek().is_none_or(|next| next.position != position);
            let steps = point.map_or(&[][..], |point| steps.at(point));
            if has_code || !steps.is_empty() {
                self.insert(position, sequence, |this| {
                    for step in steps {
                        this.step(step);
                    }
                    if has_code {
                        this.move_on();
                    }
                });
            }
        }
    }

    fn after_phis(&self, mut position: u32) -> u32 {
        let words = self.body.code.section.words();
        while let Some(&first) = words.get(position as usize).filter(|&&first| first & 0xffff == Spv::Phi as u32) {
            position += first >> 16;
        }
        position
    }

    fn insert(&mut self, position: u32, sequence: u32, fill: impl FnOnce(&mut Self)) {
        let outer = self.body.code.begin_insertion();
        fill(self);
        self.body.code.end_insertion(outer, position, sequence);
    }

    fn write(&mut self, op: DebugOp, operands: &[Id]) {
        Rich::write(self.body.writer, &mut self.body.code.section, op, operands);
    }

    fn enter(&mut self, scope: SourceScopeId) {
        let function = self.body.function;
        let Some(lexical) = function.source_scopes[scope].lexical.filter(|_| self.scope != Some(scope)) else { return };
        self.scope = Some(scope);
        let mut operands = Words::from_slice(&[self.rich.scope(self.body.writer, lexical)]);
        operands.extend(self.rich.inlined_at(
            self.body.writer,
            function,
            function.frame_of(scope),
            &mut self.inlined_at,
        ));
        self.write(DebugOp::DebugScope, &operands);
    }

    /// Writes the scope and the line of the next instruction, if they have changed.
    fn move_on(&mut self) {
        let (scope, span) = self.wanted;
        self.enter(scope);
        let Some(place) = self.rich.files.locate(self.body.writer, span) else { return self.leave_line() };
        if self.line.replace((place.file, place.line)) != Some((place.file, place.line)) {
            let [line, column] = [place.line, place.column].map(|number| self.body.u32(number));
            self.write(DebugOp::DebugLine, &[place.file, line, line, column, column]);
        }
    }

    fn leave_line(&mut self) {
        // RenderDoc lets a line outlast its block, so a new block says that it has none. Zero is no file's id.
        if self.line.replace((0, 0)) != Some((0, 0)) {
            self.write(DebugOp::DebugNoLine, &[]);
        }
    }

    fn step(&mut self, step: &Step) {
        for update in &step.updates {
            self.update(step.scope, update);
        }
        self.wanted = (step.scope, step.span);
    }

    /// Withdraws the pieces that no longer hold, and then gives those that are new.
    fn update(&mut self, scope: SourceScopeId, update: &Update) {
        let as_rows = self.as_rows.contains(update.local);
        let pieces = self.body.pieces(&mut self.rich.extents, update, as_rows);
        let is_new = |piece: &Piece| update.runs.iter().any(|run| run.is_new && piece.overlaps(run.start..run.end()));
        let mut given = std::mem::take(&mut self.given[update.local]);
        let mut withdrawn = Vec::new();
        for old in given.iter_mut().filter(|old| pieces.iter().all(|piece| piece.path != old.piece.path)) {
            // Control may come from where it is current, unless a new piece covers it anyway.
            let is_covered = pieces.iter().any(|piece| piece.overlaps(old.piece.scalars.clone()));
            if std::mem::take(&mut old.is_current) || is_new(&old.piece) && !is_covered {
                self.give(scope, update.local, &old.piece.path, None);
                withdrawn.push(old.piece.scalars.clone());
            }
        }
        if update.is_reborn {
            self.give(scope, update.local, &[], None);
        }
        for piece in pieces {
            let old = given.iter().position(|old| old.piece.path == piece.path);
            let is_known = old.is_some_and(|at| given[at].is_current && given[at].piece.source == piece.source);
            if is_known && !is_new(&piece) && !withdrawn.iter().any(|scalars| piece.overlaps(scalars.clone())) {
                continue;
            }
            let source = self.with_member_names(update.local, &piece);
            self.give(scope, update.local, &piece.path, Some(source));
            let new = Given { piece, is_current: true };
            match old {
                Some(at) => given[at] = new,
                None => given.push(new),
            }
        }
        self.given[update.local] = given;
    }

    /// RenderDoc names a struct's members only if it is in memory, so at `-Od` it gets a copy there.
    fn with_member_names(&mut self, local: LocalId, piece: &Piece) -> Source {
        let Source::Value(value) = piece.source else { return piece.source };
        if !self.body.writer.request.skip_optimization || !holds_struct(&self.body.module.types, piece.ty) {
            return piece.source;
        }
        let Body { writer, code, .. } = &mut *self.body;
        let variable = *self.copies.entry((local, piece.scalars.start, piece.ty)).or_insert_with(|| {
            let pointee = writer.ty(piece.ty);
            let pointer = writer.binary.pointer_type(StorageClass::Function, pointee);
            let variable = writer.binary.id();
            code.variables.result(Spv::Variable, pointer, variable, &[StorageClass::Function as u32]);
            variable
        });
        self.leave_line();
        self.body.effect(Spv::Store, &[variable, value]);
        Source::Memory(variable)
    }

    fn give(&mut self, scope: SourceScopeId, local: LocalId, path: &[u32], source: Option<Source>) {
        let declared_in = self.body.module.debug.locals[local].scope;
        let Some((own, _)) = self.body.function.shown_scopes(scope).find(|&(_, it)| it == declared_in) else { return };
        self.leave_line();
        self.enter(own);
        let variable = self.rich.local(self.body.writer, local, self.as_rows.contains(local));
        let (op, operand, expression) = match source {
            None => (DebugOp::DebugValue, self.rich.none, self.rich.plain),
            Some(Source::Value(id)) => (DebugOp::DebugValue, id, self.rich.plain),
            Some(Source::Memory(id)) if path.is_empty() => (DebugOp::DebugDeclare, id, self.rich.plain),
            Some(Source::Memory(id)) => (DebugOp::DebugValue, id, self.rich.dereferenced),
        };
        let mut operands = Words::from_slice(&[variable, operand, expression]);
        operands.extend(path.iter().map(|&index| self.body.u32(index)));
        self.write(op, &operands);
    }
}
