//! Inlining: of calls, and of the fallbacks for ops that the target lacks.
//!
//! A callee's body is read into the caller's output with its parameters bound to the arguments. Its returns are jumps to
//! a join point after it, so a callee that returns only at its end leaves no control flow behind.
//!
//! # `out` and `inout`
//!
//! HLSL copies such an argument in and out. Copying a whole groupshared array back would undo what other threads have
//! written meanwhile, and a copy is never written back if the callee ends the shader. So the callee gets the argument's
//! own memory unless it could tell the difference, which it can only if it reaches that memory in a second way:
//!
//! ```text
//! static int g;
//! void f(inout int a, inout int b) { a = 1; b += g; }
//!
//! f(x, y);    // No copies.
//! f(x, x);    // Both are copied, since they overlap.
//! f(g, y);    // The first is copied, since f names g.
//! ```
//!
//! A method's object does not count as a second way, because both of DXC's back ends let an argument share memory with it.

use super::{Destination, Flow, Frame, Phase, Rebuilder};
use crate::coherence::resource_behind;
use crate::error::Result;
use crate::fold::Memory;
use hlslc_ir::{
    Constant, ConstantId, Effects, Flags, Function, FunctionId, InstId, Op, Passing, SourceScopeId, SourceScopeKind,
    TypeId, Value, Values,
};
use smallvec::SmallVec;

/// An argument that the callee gets a copy of.
#[derive(Clone, Copy)]
struct CopiedArgument {
    original: Value,
    copy: Value,
}

type Copies = SmallVec<[CopiedArgument; 2]>;

impl Rebuilder<'_, '_> {
    #[inline(never)]
    pub(super) fn call(&mut self, inst: InstId) -> Result<Flow> {
        let caller = self.frame.source;
        let id = caller.callee(inst);
        let mut arguments = self.values_of(caller.operands(inst));
        let is_kept = self.shared.sources[id].is_noinline && self.can_stay_call(&arguments);
        self.note_changes();
        self.stop_at_call(&self.shared.sources[id])?;
        let copies = self.copy_in(id, &mut arguments, is_kept)?;
        let hlslc_ir::Builder { span, scope, .. } = self.folder.out;
        let flow = if is_kept {
            self.kept_callees.push(id);
            let result = self.memory().write(Op::Call, caller.insts[inst].ty, id.as_u32(), &arguments);
            Flow::Continues(Values::from_elem(result, 1))
        } else {
            self.inline(id, &arguments, self.frame.flags)?
        };
        self.folder.out.span = span;
        self.folder.out.scope = scope;
        if let Flow::Continues(_) = flow {
            for CopiedArgument { original, copy } in copies {
                let value = self.memory().load(copy)?;
                self.memory().store(original, value)?;
            }
            self.stop_at_call(&self.shared.sources[id])?;
        }
        Ok(flow)
    }

    /// A real call passes only variables, so one that is handed other memory is inlined after all.
    fn can_stay_call(&self, arguments: &[Value]) -> bool {
        arguments.iter().all(|&argument| !self.is_pointer(argument) || self.is_private(argument))
    }

    pub(super) fn is_pointer(&self, value: Value) -> bool {
        self.folder.types().pointee(self.folder.type_of(value)).is_some()
    }

    /// Whether a pointer leads into a variable or a parameter of the output.
    fn is_private(&self, pointer: Value) -> bool {
        let function = &self.folder.out.function;
        let Some(root) = function.definition(function.root_of(pointer)) else { return false };
        match root.op {
            Op::Variable | Op::Parameter => true,
            Op::Combine => function.list(root.operands).iter().all(|&part| self.is_private(part)),
            _ => false,
        }
    }

    /// Replaces the arguments that need a copy with pointers to new variables.
    fn copy_in(&mut self, callee: FunctionId, arguments: &mut Values, is_kept: bool) -> Result<Copies> {
        let mut copies = Copies::new();
        // The later rebuilds see the copies that the first one made.
        if is_kept && self.shared.phase != Phase::First || !arguments.iter().any(|&it| self.is_pointer(it)) {
            return Ok(copies);
        }
        let source = &self.shared.sources[callee];
        let originals = arguments.clone();
        for (position, (&parameter, &original)) in source.parameters.iter().zip(&originals).enumerate() {
            let passing = source.passing(parameter);
            let needs_copy = match passing {
                _ if is_kept => self.is_pointer(original),
                Passing::Direct => false,
                Passing::InOut | Passing::Out => self.is_aliased(callee, &originals, position),
            };
            if !needs_copy {
                continue;
            }
            let ty = self.folder.out.pointee(original);
            let stays_in_memory = self.shared.usage.stays_in_memory(callee, parameter.into());
            let copy =
                if is_kept { self.memory().declare_in_memory(ty) } else { self.memory().declare(ty, stays_in_memory) };
            if passing != Passing::Out {
                let value = self.memory().load(original)?;
                self.memory().store(copy, value)?;
            }
            arguments[position] = copy;
            if passing != Passing::Direct || self.shared.usage.is_written(callee, parameter) {
                copies.push(CopiedArgument { original, copy });
            }
        }
        Ok(copies)
    }

    /// Whether the callee can reach the memory of one of its arguments in another way.
    fn is_aliased(&mut self, callee: FunctionId, arguments: &[Value], position: usize) -> bool {
        let source = &self.shared.sources[callee];
        let parameters = &source.parameters;
        let is_written = |position: usize| self.shared.usage.is_written(callee, parameters[position]);
        let pointer = arguments[position];
        let overlaps_argument = arguments.iter().enumerate().any(|(other, &argument)| {
            other != position
                && source.passing(parameters[other]) != Passing::Direct
                && (is_written(position) || is_written(other))
                && self.folder.may_overlap(pointer, argument)
        });
        overlaps_argument || self.is_named_by(callee, pointer)
    }

    /// Whether a function, or one that it calls, may name the global memory that `pointer` leads into.
    fn is_named_by(&mut self, callee: FunctionId, pointer: Value) -> bool {
        let function = &self.folder.out.function;
        let root = function.root_of(pointer);
        let is_in_buffer = self.folder.is_in_buffer(pointer);
        let address = if is_in_buffer {
            let buffer = resource_behind(function, pointer);
            function.operands_if(Op::Load, buffer).map(|source| function.root_of(source[0]))
        } else if root.as_constant().is_some() {
            Some(root)
        } else {
            let Some(address) = self.private_global_behind(pointer) else { return false };
            Some(address)
        };
        if self.folder.memory_of(pointer) == Memory::ReadOnly {
            return false;
        }
        let module = &*self.folder.out.module;
        let footprint = self.footprints.of(module, self.shared.sources, callee);
        match address.and_then(|address| module.constants.get(address)) {
            Some(&Constant::Address(global)) => {
                footprint.globals.contains(&global) || is_in_buffer && footprint.uses_unnamed_buffer
            }
            // The buffer is from a heap or a choice, so it may be any.
            _ => footprint.uses_writable_buffer,
        }
    }

    /// The address of the private global that has become the variable which `pointer` leads into, if there is one.
    fn private_global_behind(&self, pointer: Value) -> Option<Value> {
        self.shared.usage.private_globals.iter().copied().find(|&address| {
            let index = address.as_constant().map_or(0, ConstantId::as_u32) as usize;
            self.constants[index].is_some_and(|variable| self.folder.may_overlap(variable, pointer))
        })
    }

    fn inline(&mut self, id: FunctionId, arguments: &[Value], flags: Flags) -> Result<Flow> {
        let source = &self.shared.sources[id];
        let (first_value, first_label) = *self.frame_offsets.entry(id).or_insert_with(|| {
            let starts = (self.values.len(), self.labels.len());
            self.values.resize(starts.0 + source.insts.len(), Value::ABSENT);
            self.labels.resize(starts.1 + source.labels.len(), 0);
            starts
        });
        let first_scope = self.copy_source_scopes(source);
        let return_point = Some(self.join_points.len());
        let callee = Frame { id, source, first_value, first_label, first_scope, flags, return_point };
        let caller = std::mem::replace(&mut self.frame, callee);
        for (&parameter, &argument) in source.parameters.iter().zip(arguments) {
            self.bind(parameter, argument);
        }
        let callers_notes = self.notes.enter_function();
        let flow = self.scoped(Destination::Return, Function::BODY);
        self.notes.leave_function(callers_notes);
        self.frame = caller;
        flow
    }

    /// Puts a copy of the callee's scopes under the current one, and gives the number of the first.
    fn copy_source_scopes(&mut self, callee: &Function) -> u32 {
        let out = &mut self.folder.out;
        let first = out.function.source_scopes.len() as u32;
        for (id, &(mut scope)) in &callee.source_scopes {
            scope.parent = SourceScopeId::from_u32(first + scope.parent.as_u32());
            if id == SourceScopeId::OUTERMOST {
                scope.parent = out.scope;
                // An entry point's wrapper already stands for the function that it calls.
                scope.lexical.take_if(|own| Some(*own) == out.function.source_scopes[SourceScopeId::OUTERMOST].lexical);
                if let SourceScopeKind::Function { call, .. } = &mut scope.kind {
                    *call = out.span;
                }
            }
            out.function.source_scopes.push(scope);
        }
        first
    }

    /// An op that the target lacks stays an op until the last rebuild, so that it folds as it does on other targets.
    /// Only with constant operands is its fallback inlined sooner, to give a constant.
    #[inline(never)]
    pub(super) fn lacking_op(&mut self, op: Op, ty: TypeId, operands: &[Value], fallback: FunctionId) -> Result<Value> {
        let is_last = self.shared.phase == Phase::Last;
        let mut operands = Values::from_slice(operands);
        if op.effects() == Effects::Pure {
            let value = self.folder.emit(op, ty, 0, &operands);
            match self.folder.out.function.operands_if(op, value) {
                Some(kept) if is_last || kept.iter().all(|it| it.as_constant().is_some()) => operands = kept.into(),
                _ => return Ok(value),
            }
        } else if !is_last {
            return Ok(self.folder.convergent(op, ty, 0, &operands));
        }
        match self.inline(fallback, &operands, self.folder.flags)? {
            Flow::Continues(results) => Ok(results[0]),
            Flow::Leaves(_) => unreachable!("a fallback returns"),
        }
    }
}
