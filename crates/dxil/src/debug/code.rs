//! Ties a function's instructions to the source: each gets its location, and calls between them say where variables are.
//!
//! The marks are in the order of the source, but blocks may not be: the code after a loop can share a block with its `break`.
//! RenderDoc reads the calls in the order of the blocks, so what was said in between is said again.
//!
//! LLVM takes a declaration of memory to hold for the whole function, so as a rule it is made once and never withdrawn. But
//! each copy of an unrolled loop has memory of its own, or none. Such a variable is withdrawn and declared as values are.

use super::Describer;
use crate::scalars::stored;
use crate::write::{Binding, Home, Mark, Trace, scalar_constant};
use cranelift_entity::{EntityRef, SecondaryMap};
use hlslc_bitcode::{Block, DebugIntrinsics, Location, Metadata, Opcode, Value, Whereabouts};
use hlslc_ir::{Function, LocalId, SourceScopeId, Type};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Annotator<'d, 'a> {
    describer: &'d mut Describer<'a>,
    intrinsics: DebugIntrinsics,
    function: &'a Function,
    marks: &'d [Mark],
    /// The mark that follows the last one, in the order of the source.
    next_mark: usize,
    /// Each variable's bindings so far and to come, with their marks.
    histories: FxHashMap<(SourceScopeId, LocalId), Vec<(usize, &'d Binding)>>,
    /// The scalars that the order of the blocks may have left wrong, by their variables' scopes.
    misplaced: FxHashMap<SourceScopeId, Vec<(LocalId, u32)>>,
    /// Where each inlined frame was called.
    call_sites: SecondaryMap<SourceScopeId, Option<Metadata>>,
    /// The scalars that are ever given a value, each by its variable's scope. Only these need to be told when they have none.
    valued: FxHashSet<(SourceScopeId, LocalId, u32)>,
    /// The first scalar of each part of a variable that is ever in memory.
    in_memory: FxHashMap<(SourceScopeId, LocalId), FxHashSet<u32>>,
    /// The variables that leave their memory.
    moving: FxHashSet<(SourceScopeId, LocalId)>,
    /// The memory that was last declared for the others, by its first scalar.
    declared: FxHashMap<(SourceScopeId, LocalId, u32), Value>,
    /// The next call goes after this.
    cursor: Option<(Block, Value)>,
}

impl<'d, 'a> Annotator<'d, 'a> {
    pub fn annotate(describer: &'d mut Describer<'a>, intrinsics: DebugIntrinsics, trace: &'d Trace) {
        let mut annotator = Self {
            function: &describer.module.functions[trace.function],
            describer,
            intrinsics,
            marks: &trace.marks,
            next_mark: 0,
            histories: FxHashMap::default(),
            misplaced: FxHashMap::default(),
            call_sites: SecondaryMap::new(),
            valued: FxHashSet::default(),
            in_memory: FxHashMap::default(),
            moving: FxHashSet::default(),
            declared: FxHashMap::default(),
            cursor: None,
        };
        trace.marks.iter().for_each(|mark| annotator.foresee(mark));
        // The writer may come back to a block, but only after others that lie before it in the text.
        let mut marks: Vec<_> = trace.marks.iter().enumerate().collect();
        marks.sort_by_key(|(_, mark)| mark.block.value());
        for marks in marks.chunk_by(|x, y| x.1.block == y.1.block) {
            annotator.block(marks);
        }
    }

    fn foresee(&mut self, mark: &Mark) {
        for &Binding { local, start, count, ref home } in &mark.bindings {
            let Some(scope) = self.own_scope(mark.scope, local) else { continue };
            let scalars = start..start.saturating_add(count);
            match home {
                Home::Record(_) | Home::Column(..) => {
                    _ = self.in_memory.entry((scope, local)).or_default().insert(start)
                }
                Home::Columns => {}
                Home::Nowhere if mark.ends_region => {}
                Home::Nowhere | Home::Value(_) | Home::Constant(_) => {
                    let mut parts = self.in_memory.get(&(scope, local)).into_iter().flatten();
                    if parts.any(|first| scalars.contains(first)) {
                        self.moving.insert((scope, local));
                    }
                }
            }
            if matches!(home, Home::Value(_) | Home::Constant(_)) {
                self.valued.extend(scalars.map(|at| (scope, local, at)));
            }
        }
    }

    fn block(&mut self, marks: &[(usize, &Mark)]) {
        let block = marks[0].1.block;
        let instructions: Vec<_> = self.describer.llvm.block_instructions(block).collect();
        let mut marks = marks.iter().peekable();
        let mut location = None;
        self.cursor = Some((block, block.value()));
        for (instruction, opcode) in instructions {
            // These stand at the start of the block, whenever they were made.
            if !matches!(opcode, Opcode::Phi | Opcode::Alloca { .. }) {
                let mut last = None;
                while let Some(&(at, mark)) =
                    marks.next_if(|(_, it)| it.value_count <= instruction.index() || opcode.is_terminator())
                {
                    mark.bindings.iter().for_each(|binding| self.bind(mark.scope, binding));
                    self.restore_order(at);
                    last = Some(mark);
                }
                if let Some(mark) = last {
                    location = self.location(mark.scope, mark.span);
                }
                if let Some(location) = location {
                    self.describer.llvm.set_location(instruction, location);
                }
            }
            self.cursor = Some((block, instruction));
        }
    }

    /// The scope that declares a variable, among those around `scope`.
    fn own_scope(&self, scope: SourceScopeId, local: LocalId) -> Option<SourceScopeId> {
        let declared_in = self.describer.module.debug.locals[local].scope;
        self.function.shown_scopes(scope).find(|&(_, it)| it == declared_in).map(|(own, _)| own)
    }

    /// Makes the variables in sight after a mark what they would be if the marks had come in order.
    fn restore_order(&mut self, at: usize) {
        let marks = self.marks;
        let expected = std::mem::replace(&mut self.next_mark, at + 1);
        for mark in &marks[at.min(expected)..at.max(expected)] {
            for &Binding { local, start, count, .. } in &mark.bindings {
                let Some(scope) = self.own_scope(mark.scope, local) else { continue };
                let scalars = start..start + count.min(hlslc_ir::MOST_TRACKED_SCALARS);
                self.misplaced.entry(scope).or_default().extend(scalars.map(|scalar| (local, scalar)));
            }
        }
        // Only on a line is everything in sight up to date.
        if self.misplaced.is_empty() || marks[at].span == Span::NONE {
            return;
        }
        let frame = self.function.frame_of(marks[at].scope);
        for (scope, _) in self.function.shown_scopes(marks[at].scope) {
            let mut scalars = self.misplaced.remove(&scope).unwrap_or_default();
            scalars.sort_unstable_by_key(|&(local, scalar)| (local.as_u32(), scalar));
            scalars.dedup();
            for (local, scalar) in scalars {
                match self.last_binding(scope, local, scalar, at) {
                    Some((mark, _)) if mark == at => {}
                    Some((_, binding)) if !matches!(binding.home, Home::Nowhere) => self.bind(scope, binding),
                    _ => self.withdraw(scope, local, scalar, 1),
                }
            }
            if scope == frame {
                break;
            }
        }
    }

    /// What the marks up to `last` say of a scalar, and which of them does.
    fn last_binding(
        &mut self,
        scope: SourceScopeId,
        local: LocalId,
        scalar: u32,
        last: usize,
    ) -> Option<(usize, &'d Binding)> {
        if self.histories.is_empty() {
            for (at, mark) in self.marks.iter().enumerate() {
                for binding in &mark.bindings {
                    let Some(scope) = self.own_scope(mark.scope, binding.local) else { continue };
                    self.histories.entry((scope, binding.local)).or_default().push((at, binding));
                }
            }
        }
        let history = self.histories.get(&(scope, local))?;
        let earlier = &history[..history.partition_point(|&(at, _)| at <= last)];
        earlier.iter().rfind(|(_, it)| it.start <= scalar && scalar - it.start < it.count).copied()
    }

    /// Nothing if `span` is not in the shader's own files.
    fn location(&mut self, scope: SourceScopeId, span: Span) -> Option<Location> {
        let place = self.describer.locate(span)?;
        let (_, lexical) = self.function.shown_scopes(scope).next()?;
        let inlined_at = self.call_site(self.function.frame_of(scope));
        let scope = self.describer.scope_in_file(lexical, place);
        Some(Location { line: place.line, column: place.column, scope, inlined_at })
    }

    fn call_site(&mut self, frame: SourceScopeId) -> Metadata {
        if let Some(known) = self.call_sites[frame] {
            return known;
        }
        let call = self.function.call_of(frame).and_then(|(caller, span)| {
            // A call that the compiler wrote is where its caller starts.
            let (_, lexical) = self.function.shown_scopes(caller).next()?;
            self.location(caller, span)
                .or_else(|| self.location(caller, self.describer.module.debug.scopes[lexical].span))
        });
        let site = call.map_or(Metadata::NULL, |call| self.describer.llvm.debug_call_site(call));
        self.call_sites[frame] = Some(site);
        site
    }

    fn bind(&mut self, scope: SourceScopeId, &Binding { local, start, count, ref home }: &Binding) {
        let module = self.describer.module;
        let variable = module.debug.locals[local];
        let Some(scope) = self.own_scope(scope, local) else { return };
        let (ty, bit) = self.describer.extents.scalar_at(&module.types, variable.ty, start);
        let bits = self.describer.size(ty).bits;
        let Type::Scalar(scalar) = module.types[ty] else {
            return if count > 1 && !matches!(home, Home::Columns) {
                self.withdraw(scope, local, start, count)
            };
        };
        match *home {
            Home::Nowhere => self.withdraw(scope, local, start, count),
            Home::Value(value) => _ = self.call(scope, local, Whereabouts::Value(value), (bit, bits * count)),
            Home::Constant(constant) => {
                let value = scalar_constant(self.describer.llvm, stored(scalar), constant);
                self.call(scope, local, Whereabouts::Value(value), (bit, bits));
            }
            Home::Columns => {}
            Home::Record(address) | Home::Column(address, _)
                if !self.moving.contains(&(scope, local))
                    && self.declared.insert((scope, local, start), address) == Some(address) => {}
            Home::Record(address) => {
                let whole = self.describer.size(variable.ty).bits;
                self.call(scope, local, Whereabouts::Memory(address), (0, whole));
            }
            Home::Column(address, ref strides) => self.declare_column(scope, local, address, (bit, bits), strides),
        }
    }

    /// Says that some scalars have no value, if they may have had one.
    fn withdraw(&mut self, scope: SourceScopeId, local: LocalId, start: u32, count: u32) {
        let module = self.describer.module;
        let whole = module.debug.locals[local].ty;
        let is_moving = self.moving.contains(&(scope, local));
        let keeps_memory = !is_moving && self.in_memory.contains_key(&(scope, local));
        let is_whole = count == self.describer.extents.scalars(&module.types, whole) && !keeps_memory;
        for at in start..start + count.min(hlslc_ir::MOST_TRACKED_SCALARS) {
            if !is_moving && !self.valued.contains(&(scope, local, at)) {
                continue;
            }
            let (ty, bit) = self.describer.extents.scalar_at(&module.types, whole, at);
            let Type::Scalar(scalar) = module.types[ty] else { continue };
            let nothing = self.describer.llvm.undef(crate::scalars::register_type(stored(scalar)));
            let piece =
                if is_whole { (0, self.describer.size(whole).bits) } else { (bit, self.describer.size(ty).bits) };
            self.call(scope, local, Whereabouts::Value(nothing), piece);
            if is_whole {
                return;
            }
        }
    }

    /// The piece is the first run of neighbouring scalars. DXC's `dx.dbg.varlayout` gives the strides to the others.
    fn declare_column(
        &mut self,
        scope: SourceScopeId,
        local: LocalId,
        address: Value,
        (bit, mut bits): (u32, u32),
        mut strides: &[(u32, u32)],
    ) {
        while let [outer @ .., (stride, count)] = strides
            && *stride == bits
        {
            bits = bits.saturating_mul(*count);
            strides = outer;
        }
        let call = self.call(scope, local, Whereabouts::Memory(address), (bit, bits));
        if let Some(call) = call.filter(|_| !strides.is_empty()) {
            let layout: Vec<_> =
                [bit].into_iter().chain(strides.iter().flat_map(|&(stride, count)| [stride, count])).collect();
            let layout = self.describer.llvm.md_i32_node(&layout);
            self.describer.llvm.attach(call, "dx.dbg.varlayout", layout);
        }
    }

    /// `piece` is an offset and a size, in bits.
    fn call(
        &mut self,
        scope: SourceScopeId,
        local: LocalId,
        whereabouts: Whereabouts,
        piece: (u32, u32),
    ) -> Option<Value> {
        let variable = self.describer.module.debug.locals[local];
        let own_span = self.describer.module.debug.scopes[variable.scope].span;
        // A static's stand-in may be declared in another file than its function.
        let span = if variable.kind == hlslc_ir::LocalKind::Static { own_span } else { variable.span.or(own_span) };
        let location = self.location(scope, span)?;
        let cursor = self.cursor?;
        let is_whole = piece == (0, self.describer.size(variable.ty).bits);
        let described = self.describer.locals[local];
        let llvm = &mut *self.describer.llvm;
        let piece = llvm.debug_piece(Some(piece).filter(|_| !is_whole));
        let call = llvm.insert_debug_call(self.intrinsics, cursor, whereabouts, described, piece);
        llvm.set_location(call, location);
        self.cursor = Some((cursor.0, call));
        Some(call)
    }
}
