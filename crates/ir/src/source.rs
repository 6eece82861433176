//! Where in the source a function's instructions come from.
//!
//! Every instruction is in a scope. When the optimiser inlines a call, the callee's scopes are copied under the scope
//! of the call, so the parents of an instruction's scope are its call stack.

use crate::{Function, InstId, LexicalScopeId};
use cranelift_entity::entity_impl;
use hlslc_source::{Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceScopeId(u32);
entity_impl!(SourceScopeId, "scope");

impl SourceScopeId {
    /// The scope of the function itself.
    pub const OUTERMOST: Self = Self(0);
}

#[derive(Debug, Clone, Copy)]
pub struct SourceScope {
    pub kind: SourceScopeKind,
    /// The function or block that this is a copy of, if a debugger is to show it.
    pub lexical: Option<LexicalScopeId>,
    /// The outermost scope is its own parent.
    pub parent: SourceScopeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceScopeKind {
    /// One of the shader's functions. Once it is inlined, `call` is where it was called.
    Function { name: Symbol, call: Span },
    /// A use of an intrinsic, by the name that messages give it. Its instructions have the span of the use.
    Intrinsic(Symbol),
    /// Like the next, this is made only for [debug information](crate::DebugInfo).
    Block,
    /// The code that follows one [`Op::Stop`](crate::Op::Stop).
    Statement,
}

impl Function {
    /// A scope and those around it, innermost first.
    pub fn scopes_from(&self, innermost: SourceScopeId) -> impl Iterator<Item = (SourceScopeId, &SourceScope)> {
        let parent = |&id: &SourceScopeId| (id != SourceScopeId::OUTERMOST).then(|| self.source_scopes[id].parent);
        std::iter::successors(Some(innermost), parent).map(|id| (id, &self.source_scopes[id]))
    }

    /// The scopes around an instruction, innermost first.
    pub fn scopes_of(&self, inst: InstId) -> impl Iterator<Item = &SourceScope> {
        self.scopes_from(self.insts[inst].scope).map(|(_, scope)| scope)
    }

    /// The name of the intrinsic that the shader called to get this instruction, if it called one.
    pub fn intrinsic_of(&self, inst: InstId) -> Option<Symbol> {
        let names = self.scopes_of(inst).filter_map(|scope| match scope.kind {
            SourceScopeKind::Intrinsic(name) => Some(name),
            SourceScopeKind::Function { .. } | SourceScopeKind::Block | SourceScopeKind::Statement => None,
        });
        names.last()
    }

    /// The inlined calls that lead to an instruction, innermost first: each callee's name and the span of its call.
    pub fn calls_to(&self, inst: InstId) -> impl Iterator<Item = (Symbol, Span)> {
        self.scopes_of(inst).filter_map(|scope| match scope.kind {
            SourceScopeKind::Function { name, call } if !call.is_none() => Some((name, call)),
            _ => None,
        })
    }

    /// Those of [`Self::scopes_from`] that a debugger shows, each with what it is a copy of.
    pub fn shown_scopes(&self, innermost: SourceScopeId) -> impl Iterator<Item = (SourceScopeId, LexicalScopeId)> {
        self.scopes_from(innermost).filter_map(|(id, scope)| Some((id, scope.lexical?)))
    }

    /// The scope of the innermost function around `scope` that a debugger shows: a frame of its call stack.
    pub fn frame_of(&self, scope: SourceScopeId) -> SourceScopeId {
        let is_frame = |scope: &SourceScope| scope.lexical.is_some() && scope.kind != SourceScopeKind::Block;
        self.scopes_from(scope).find(|(_, scope)| is_frame(scope)).map_or(SourceScopeId::OUTERMOST, |(id, _)| id)
    }

    /// The scope and the span of the call that a frame was inlined at. The outermost frame has none.
    pub fn call_of(&self, frame: SourceScopeId) -> Option<(SourceScopeId, Span)> {
        match self.source_scopes[frame] {
            SourceScope { kind: SourceScopeKind::Function { call, .. }, parent, .. } if parent != frame => {
                Some((parent, call))
            }
            _ => None,
        }
    }
}
