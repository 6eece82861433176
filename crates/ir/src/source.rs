//! What a function remembers of its source: lexical scopes, and the names of its variables.
//!
//! Every instruction is in a scope. When the optimiser inlines a call, the callee's scopes are copied under the scope
//! of the call, so the parents of an instruction's scope are its call stack.

use crate::{Function, InstId, TypeId};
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
    pub span: Span,
    /// The outermost scope is its own parent.
    pub parent: SourceScopeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceScopeKind {
    /// One of the shader's functions. Once it is inlined, `call` is where it was called.
    Function {
        name: Symbol,
        call: Span,
    },
    /// A use of an intrinsic, by the name that messages give it. Its instructions have the span of the use.
    Intrinsic(Symbol),
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

/// A local variable or a parameter of the source. An [`Op::Declare`](crate::Op::Declare) says where it is.
#[derive(Debug, Clone, Copy)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
}

impl crate::Module {
    /// The name of the variable that an [`Op::Declare`](crate::Op::Declare) is about.
    pub fn declared_name(&self, function: &Function, declare: InstId) -> Symbol {
        function.locals[LocalId::from_u32(function.insts[declare].immediate)].name
    }
}

impl Function {
    /// The scopes around an instruction, innermost first.
    pub fn scopes_of(&self, inst: InstId) -> impl Iterator<Item = &SourceScope> {
        let parent = |&id: &SourceScopeId| (id != SourceScopeId::OUTERMOST).then(|| self.source_scopes[id].parent);
        std::iter::successors(Some(self.insts[inst].scope), parent).map(|id| &self.source_scopes[id])
    }

    /// The name of the intrinsic that the shader called to get this instruction, if it called one.
    pub fn intrinsic_of(&self, inst: InstId) -> Option<Symbol> {
        let names = self.scopes_of(inst).filter_map(|scope| match scope.kind {
            SourceScopeKind::Intrinsic(name) => Some(name),
            SourceScopeKind::Function { .. } | SourceScopeKind::Block => None,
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
}
