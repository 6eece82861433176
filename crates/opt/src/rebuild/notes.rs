//! Carries the notes for a debugger through a rebuild.
//!
//! A note on a value is copied, with the value that now stands for that one. A note on a variable's memory has nothing to
//! point to once the variable is promoted, so it becomes a *watch* on the SSA variable, which leaves a note on each new
//! value:
//!
//! ```text
//! declare[x](%v)
//! store %v, %a                         declare[x](%a)
//! if %c { store %v, %b }       =>      if %c { declare[x](%b) jump done(%b) } else { jump done(%a) } done(%p)
//!                                      declare[x](%p)
//! ```
//!
//! The notes are written before the next stop, call or construct, and only for the function that is being read. So a
//! caller's variable changes when the callee returns, as `inout` promises.
//!
//! Optimised code must not depend on any of this, so nothing here asks the folder for a value, or makes a constant. The
//! exception is at `-Od`, where a variable that stands for other memory than its own is loaded at every stop.

use super::definitions::{Change, SsaVariable};
use super::{Phase, Rebuilder};
use crate::error::Result;
use crate::fold::Memory;
use hlslc_ir::{
    Function, InstId, LocalId, Op, Part, SourceScopeId, SourceScopeKind, Storage, Type, TypeId, Value, Values,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A larger part of memory is not loaded for a debugger.
const MOST_LOADED_SCALARS: u32 = 256;

struct Watch {
    part: Part,
    /// `None` once the watch has ended.
    variable: Option<SsaVariable>,
    /// The constant indices that lead from the variable's value to the part.
    path: Values,
    /// The latest note, and the value that it was made for.
    noted: Option<(InstId, Value)>,
    is_changed: bool,
}

type Watchers = SmallVec<[usize; 2]>;

#[derive(Default)]
pub struct Notes {
    /// Those of the function that is being read come last.
    watches: Vec<Watch>,
    by_variable: Vec<Watchers>,
    by_local: FxHashMap<LocalId, Watchers>,
    changed: Vec<usize>,
    /// The parts that are loaded at every stop, with their pointers.
    loaded: Vec<(Part, Value)>,
    frame: FrameStart,
    /// Whether the output is a `[noinline]` function. A static that it does not use is its callers' own, and has no value here.
    is_callee: bool,
    /// How many branches that are being turned into selects are around the code. Both their arms run, so a debugger
    /// must not enter either.
    pub speculation: u32,
    /// How many instructions of the output are notes.
    pub count: usize,
}

/// Where a function's own entries start in the lists of [`Notes`].
#[derive(Clone, Copy, Default)]
pub struct FrameStart {
    watches: usize,
    loaded: usize,
}

impl Notes {
    /// Gives what [`Self::leave_function`] needs.
    pub fn enter_function(&mut self) -> FrameStart {
        std::mem::replace(&mut self.frame, FrameStart { watches: self.watches.len(), loaded: self.loaded.len() })
    }

    pub fn leave_function(&mut self, caller: FrameStart) {
        let own = std::mem::replace(&mut self.frame, caller);
        if self.watches.len() > own.watches {
            for index in (own.watches..self.watches.len()).rev() {
                self.end_watch(index);
            }
            self.watches.truncate(own.watches);
            self.changed.retain(|&index| index < own.watches);
        }
        self.loaded.truncate(own.loaded);
    }

    fn start_watch(&mut self, part: Part, variable: SsaVariable, path: Values) {
        let index = self.watches.len();
        self.watches.push(Watch { part, variable: Some(variable), path, noted: None, is_changed: true });
        self.by_variable.resize(self.by_variable.len().max(variable.index() + 1), Watchers::new());
        self.by_variable[variable.index()].push(index);
        self.by_local.entry(part.local).or_default().push(index);
        self.changed.push(index);
    }

    fn end_watch(&mut self, index: usize) {
        let watch = &mut self.watches[index];
        if let Some(variable) = watch.variable.take() {
            self.by_variable[variable.index()].retain(|other| *other != index);
            self.by_local.entry(watch.part.local).or_default().retain(|other| *other != index);
        }
    }

    /// Forgets where a part was, since another note is about to say where it is.
    fn forget(&mut self, part: Part) {
        let overlaps = |other: Part| other.local == part.local && other.start < part.end() && part.start < other.end();
        for index in self.by_local.get(&part.local).cloned().unwrap_or_default() {
            if overlaps(self.watches[index].part) {
                self.end_watch(index);
            }
        }
    }

    fn take_in(&mut self, change: Change) {
        match change {
            // The number belonged to a variable that has gone.
            Change::Declared(variable) => {
                for index in self.by_variable.get(variable.index()).cloned().unwrap_or_default() {
                    self.end_watch(index);
                }
            }
            Change::Set(variable) => {
                for &index in self.by_variable.get(variable.index()).into_iter().flatten() {
                    if !std::mem::replace(&mut self.watches[index].is_changed, true) {
                        self.changed.push(index);
                    }
                }
            }
        }
    }
}

impl Rebuilder<'_, '_> {
    /// Lets a root that has no source of its own stand for the first function that it calls.
    pub(super) fn describe_root(&mut self) {
        let source = self.frame.source;
        self.notes.is_callee = source.is_noinline;
        let lexical = |function: &Function| function.source_scopes[SourceScopeId::OUTERMOST].lexical;
        let mut calls = source.code_of(Function::BODY).filter(|&inst| source.insts[inst].op == Op::Call);
        let described =
            lexical(source).or_else(|| calls.find_map(|it| lexical(&self.shared.sources[source.callee(it)])));
        self.folder.out.function.source_scopes[SourceScopeId::OUTERMOST].lexical = described;
    }

    /// Reads a note of the source.
    #[inline(never)]
    pub(super) fn note(&mut self, id: InstId) -> Result<()> {
        let source = self.frame.source;
        self.steps -= 1;
        if self.notes.speculation > 0 {
            return Ok(());
        }
        if source.insts[id].op == Op::Stop {
            return self.stop();
        }
        self.take_changes();
        let part = self.folder.out.module.debug.part_of(source, id);
        self.notes.forget(part);
        let operand = source.operands(id)[0];
        let is_out_of_reach = self.notes.is_callee && self.shared.usage.private_globals.contains(&operand);
        let operand = if is_out_of_reach { Value::ABSENT } else { self.value(operand) };
        if self.is_pointer(operand) {
            self.follow(part, operand);
        } else {
            self.append_note(Op::Declare, source.insts[id].immediate, &[operand]);
        }
        Ok(())
    }

    /// Stops before or after a call that a debugger can step into.
    pub(super) fn stop_at_call(&mut self, callee: &Function) -> Result<()> {
        let is_shown = callee.source_scopes[SourceScopeId::OUTERMOST].lexical.is_some();
        if !is_shown || self.shared.phase != Phase::First {
            return Ok(());
        }
        let out = &self.folder.out;
        if out.function.source_scopes[out.scope].kind == SourceScopeKind::Statement { self.stop() } else { Ok(()) }
    }

    fn stop(&mut self) -> Result<()> {
        self.note_changes();
        for at in self.notes.frame.loaded..self.notes.loaded.len() {
            let (part, pointer) = self.notes.loaded[at];
            let value = self.memory().load(pointer)?;
            self.declare(part, value);
        }
        self.append_note(Op::Stop, 0, &[]);
        Ok(())
    }

    fn append_note(&mut self, op: Op, immediate: u32, operands: &[Value]) -> InstId {
        self.notes.count += 1;
        self.folder.append(Value::ABSENT, op, TypeId::VOID, immediate, operands)
    }

    fn declare(&mut self, part: Part, value: Value) -> InstId {
        let part = self.folder.out.module.debug.parts.push(part);
        self.append_note(Op::Declare, part.as_u32(), &[value])
    }

    /// Deals with a part that lives behind `pointer`.
    fn follow(&mut self, part: Part, pointer: Value) {
        let optimizes = self.shared.options.optimize;
        let (root, path) = self.folder.out.function.path_of(pointer);
        let pointee = self.folder.out.pointee(pointer);
        let is_local = self.folder.matching::<0>(Op::Variable, pointer).is_some();
        let has_constant_path = path.iter().all(|index| index.as_constant().is_some());
        match self.folder.memory_of(pointer) {
            _ if matches!(self.folder.types()[pointee], Type::Resource(_)) => {}
            Memory::Promoted(variable) if path.is_empty() || has_constant_path && optimizes => {
                return self.notes.start_watch(part, variable, path);
            }
            Memory::Scattered if let Some(members) = self.folder.out.function.operands_if(Op::Combine, pointer) => {
                for (index, member) in (0..).zip(Values::from_slice(members)) {
                    self.follow_member(part, pointee, index, member);
                }
                return;
            }
            _ if !optimizes && !is_local && part.count <= MOST_LOADED_SCALARS && self.is_readable(pointer) => {
                self.notes.loaded.push((part, pointer));
            }
            _ if path.is_empty() && self.is_whole_variable(root) => {
                self.declare(part, pointer);
                return;
            }
            _ => {}
        }
        self.declare(part, Value::ABSENT);
    }

    fn follow_member(&mut self, whole: Part, ty: TypeId, index: u32, pointer: Value) {
        let part = self.folder.out.module.element_part(whole, ty, index);
        self.follow(part, pointer);
    }

    /// Whether a back end can name the memory behind a root as one variable.
    fn is_whole_variable(&self, root: Value) -> bool {
        match self.folder.out.function.definition(root) {
            Some(inst) => matches!(inst.op, Op::Variable | Op::Parameter),
            None => self.folder.global_of(root).is_some_and(|global| {
                matches!(global.storage, Storage::Private | Storage::Workgroup | Storage::Ray(_) | Storage::MeshPayload)
            }),
        }
    }

    fn is_readable(&self, pointer: Value) -> bool {
        let function = &self.folder.out.function;
        match function.definition(function.root_of(pointer)) {
            Some(root) if matches!(root.op, Op::Combine | Op::Interleave) => {
                function.list(root.operands).iter().all(|&part| self.is_readable(part))
            }
            Some(root) => root.op != Op::TexelAt,
            None => self
                .folder
                .global_of(pointer)
                .is_some_and(|global| !matches!(global.storage, Storage::Output(_) | Storage::PrimitiveIndices)),
        }
    }

    fn take_changes(&mut self) {
        for change in self.definitions.take_changes() {
            self.notes.take_in(change);
        }
    }

    /// Writes a note for each watch of this function whose variable has changed.
    #[inline]
    pub(super) fn note_changes(&mut self) {
        if !self.notes.watches.is_empty() {
            self.note_changed_watches();
        }
    }

    #[inline(never)]
    fn note_changed_watches(&mut self) {
        self.take_changes();
        let first = self.notes.frame.watches;
        let own: SmallVec<[usize; 8]> = self.notes.changed.extract_if(.., |index| *index >= first).collect();
        for index in own {
            let watch = &mut self.notes.watches[index];
            watch.is_changed = false;
            let Some(whole) = watch.variable.and_then(|variable| self.definitions.get(variable).present()) else {
                continue;
            };
            let Watch { part, noted, .. } = *watch;
            let (value, offset) = self.peek(whole, index);
            // A note that is out of sight was made in a region that has ended, and holds no longer.
            let old = noted.filter(|&(note, _)| self.folder.is_visible(note.into())).map(|(_, old)| old);
            if let Some(note) = self.note_difference(Part { offset, ..part }, old, value) {
                self.notes.watches[index].noted = Some((note, value));
            }
        }
    }

    /// The smallest value at hand that has a watch's part of `whole` in it, and the scalar at which that starts.
    fn peek(&mut self, mut whole: Value, watch: usize) -> (Value, u32) {
        let hlslc_ir::Builder { module, function, .. } = &mut self.folder.out;
        let mut ty = module.type_of(function, whole);
        let mut is_taken_apart = true;
        let mut offset = 0;
        for &index in &self.notes.watches[watch].path {
            let index = module.constants.bits(index).unwrap_or(0) as u32;
            if module.types.element_count(ty).is_none_or(|count| index >= count) {
                return (Value::ABSENT, 0);
            }
            match function.operands_if(Op::Construct, whole).filter(|_| is_taken_apart) {
                Some(elements) => whole = elements[index as usize],
                None => {
                    is_taken_apart = false;
                    offset += module.debug.extents.position(&module.types, ty, index).scalar;
                }
            }
            ty = module.types.element(ty, index);
        }
        (whole, offset)
    }

    /// Notes what has changed from `old` to `new`, and gives the last note that this took. Optimised code seldom has a
    /// struct or an array in one piece, so there only the members that differ get notes.
    fn note_difference(&mut self, part: Part, old: Option<Value>, new: Value) -> Option<InstId> {
        if old == Some(new) {
            return None;
        }
        let ty = self.folder.type_of(new);
        let hlslc_ir::Builder { module, function, .. } = &mut self.folder.out;
        if self.shared.options.optimize
            && matches!(module.types[ty], Type::Struct(_) | Type::Array(..))
            && let Some(old) = old.filter(|&old| module.type_of(function, old) == ty)
            && let Some(olds) = function.operands_if(Op::Construct, old)
            && let Some(news) = function.operands_if(Op::Construct, new)
        {
            let pairs = (0..).zip(olds.iter().copied().zip(news.iter().copied()));
            let different: SmallVec<[_; 4]> = pairs.filter(|(_, (old, new))| old != new).collect();
            let mut last = None;
            for (index, (old, new)) in different {
                let member = self.folder.out.module.element_part(part, ty, index);
                last = self.note_difference(member, Some(old), new).or(last);
            }
            return last;
        }
        Some(self.declare(part, new))
    }
}
