//! What a debugger is told about a shader, in the terms that both targets share.
//!
//! [`DebugInfo`] describes the source: its functions, blocks and variables. Their types are the IR's own. Two *notes* tie
//! the code to that description. They are instructions, so they move with the code around them, but they compute nothing:
//!
//! ```text
//! stop()                     float2 p = float2(a * b, 1);
//! %x = multiply(%a, %b)
//! declare[p, scalar 0](%x)
//! declare[p, scalar 1](1.0)
//! stop()                     the next statement
//! ```
//!
//! A variable is taken as a list of scalars, so that a note can speak of any [`Part`] of it however the optimiser has
//! split it up. A note holds to the end of its region, or to the next note on the same scalars. So each variable that a
//! construct may change has another note after that construct.
//!
//! When the code is final, the notes become [`Steps`], which are all that a back end reads.

mod extent;
mod steps;

pub use extent::{Extent, Extents, Position};
pub use steps::{MOST_TRACKED_SCALARS, Point, Run, Step, Steps, Update};

use crate::{Function, GlobalId, InstId, Member, Module, Op, Type, TypeId, Types, Value};
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Interner, Span, Symbol};

/// Empty unless lowering was asked for it.
#[derive(Debug, Default, Clone)]
pub struct DebugInfo {
    /// Each comes after its parent.
    pub scopes: PrimaryMap<LexicalScopeId, LexicalScope>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub parts: PrimaryMap<PartId, Part>,
    pub globals: Vec<SourceGlobal>,
    /// The scalars of the static constants, each with its index in `globals`. They become constants of the module only when
    /// the code is final, since the order in which constants are made could change it.
    pub constants: Vec<(usize, Vec<u64>)>,
    pub extents: Extents,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LexicalScopeId(u32);
entity_impl!(LexicalScopeId, "lexical");

/// A function or a block, as it is written. Inlining makes [copies](crate::SourceScope) of it.
#[derive(Debug, Clone)]
pub struct LexicalScope {
    pub kind: LexicalScopeKind,
    pub span: Span,
    /// A function's start with its parameters.
    pub locals: Vec<LocalId>,
}

#[derive(Debug, Clone, Copy)]
pub enum LexicalScopeKind {
    Function { name: Symbol, result: TypeId },
    Block { parent: LexicalScopeId },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

/// A variable that a debugger lists with a function.
#[derive(Debug, Clone, Copy)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub scope: LexicalScopeId,
    pub kind: LocalKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    Variable,
    /// With its number, counted from 1.
    Parameter(u32),
    /// A `static` global. The optimiser turns those into values, which both formats can give only to a function's own
    /// variables, so each function has a stand-in for it.
    Static,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PartId(u32);
entity_impl!(PartId, "part");

/// What an [`Op::Declare`] is about: `count` scalars of a variable from `start` on, which are those of the operand
/// from `offset` on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub local: LocalId,
    pub start: u32,
    pub count: u32,
    pub offset: u32,
}

impl Part {
    pub fn end(self) -> u32 {
        self.start.saturating_add(self.count)
    }
}

/// A variable that is declared outside any function.
#[derive(Debug, Clone, Copy)]
pub struct SourceGlobal {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub home: GlobalHome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GlobalHome {
    Global(GlobalId),
    /// In a `cbuffer`, a `tbuffer` or `$Globals`.
    Member(GlobalId),
    Constant(Value),
    /// No code reaches it, or its parts live apart.
    Nowhere,
}

impl DebugInfo {
    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn add_local(&mut self, local: Local) -> LocalId {
        let id = self.locals.push(local);
        self.scopes[local.scope].locals.push(id);
        id
    }

    /// The parameters of a function.
    pub fn parameters(&self, function: LexicalScopeId) -> impl Iterator<Item = &Local> {
        let locals = self.scopes[function].locals.iter().map(|&local| &self.locals[local]);
        locals.filter(|local| matches!(local.kind, LocalKind::Parameter(_)))
    }

    /// What an [`Op::Declare`] of `function` is about.
    pub fn part_of(&self, function: &Function, declare: InstId) -> Part {
        self.parts[PartId(function.insts[declare].immediate)]
    }
}

impl Module {
    /// The name of the variable that an [`Op::Declare`] is about.
    pub fn declared_name(&self, function: &Function, declare: InstId) -> Symbol {
        self.debug.locals[self.debug.part_of(function, declare).local].name
    }

    /// One component, row, element or member of a part whose type is `ty`.
    pub fn element_part(&mut self, whole: Part, ty: TypeId, index: u32) -> Part {
        let start = whole.start.saturating_add(self.debug.extents.position(&self.types, ty, index).scalar);
        let count = self.debug.extents.scalars(&self.types, self.types.element(ty, index));
        Part { local: whole.local, start, count, offset: 0 }
    }
}

impl Types {
    /// What a debugger calls a member. A base is named for its type, and a word of bit-fields for those.
    pub fn shown_name(&self, member: &Member, names: &Interner) -> String {
        match self[member.ty] {
            Type::Struct(base) if member.is_base => names.name(self.structs[base].name).into(),
            _ if member.bit_fields.is_empty() => names.name(member.name).into(),
            _ => {
                let fields = member.bit_fields.iter().map(|&(name, width)| format!("{}:{width}", names.name(name)));
                fields.collect::<Vec<_>>().join(" ")
            }
        }
    }
}

impl Op {
    /// Whether it is only for a debugger. No decision about optimised code may depend on such an instruction.
    #[inline]
    pub fn is_note(self) -> bool {
        matches!(self, Self::Declare | Self::Stop)
    }
}
