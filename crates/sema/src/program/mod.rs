//! The typed tree: what checking produces and lowering reads.
//!
//! Names are resolved, templates are instantiated and conversions are explicit, except those of `out`
//! arguments and compound assignments, which follow from the types.

mod arena;
mod attribute;
mod bit_fields;
mod body;
mod constant;
mod flat;
mod kinship;
mod types;

pub use arena::*;
pub use attribute::*;
pub use bit_fields::Word;
pub use body::*;
pub(crate) use constant::{Evaluator, convert_bits};
pub use hlslc_syntax::PayloadStages;
pub use types::*;

use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_ir::{Interpolation, MatrixOrder, Op, Register};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

#[derive(Debug, Clone, Default)]
pub struct Program {
    pub types: Types,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// Every variable that is not a parameter or a local, in declaration order. The static locals of the
    /// functions that a root reaches come last.
    pub globals: Vec<VariableId>,
    /// The namespaces around each uniform that is in any, outermost first. Those around its block do not count.
    pub uniform_owners: FxHashMap<VariableId, Vec<Symbol>>,
    pub bodies: Bodies,
    /// The entry point; in a library, each function with `[shader]` or `export`. Whatever these reach is
    /// checked, has a body or an alias, and is not recursive.
    pub roots: Vec<FunctionId>,
    /// `POSITION`, `VPOS`, `COLOR` and `DEPTH` stand for system values where they did in Direct3D 9.
    pub has_direct3d9_semantics: bool,
    pub index: crate::Index,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub storage: Storage,
    pub annotations: Annotations,
    /// Of type `ty`. For a parameter it is the default argument, which calls already spell out.
    pub initializer: Option<ExprId>,
    pub is_const: bool,
    /// Code that a root reaches assigns to it or to a part of it, or passes it to something that may.
    pub is_modified: bool,
    /// It, or a part of it, is passed as a [`Passing::Reference`] argument other than `this`, here or in
    /// a callee. A copy of it would not do.
    pub is_referenced: bool,
}

impl Variable {
    pub(crate) fn new(name: hlslc_syntax::Ident, ty: TypeId, storage: Storage) -> Self {
        Self {
            name: name.symbol,
            span: name.span,
            ty,
            storage,
            annotations: Annotations::default(),
            initializer: None,
            is_const: false,
            is_modified: false,
            is_referenced: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Passing),
    /// A static global or static member, initialised before the entry point runs.
    Static,
    /// Initialised when control first reaches its declaration.
    StaticLocal,
    GroupShared,
    /// Supplied by the application: a resource, a member of a block or of `$Globals`, or what an
    /// attribute says (a push or specialisation constant). Its type may mix data and resources.
    Uniform(Option<BlockId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    /// The argument itself: `this` of a struct's method (whose argument may be any expression), an
    /// atomic's destination, or a `groupshared` parameter.
    Reference,
}

/// What a declaration says about a variable, field or return value besides its type.
#[derive(Debug, Clone, Default)]
pub struct Annotations {
    /// With flags, pragmas and typedefs taken into account.
    pub order: MatrixOrder,
    pub interpolation: Interpolation,
    pub qualifiers: Qualifiers,
    /// As written, with its index.
    pub semantic: Option<(Symbol, Span)>,
    /// A struct of resources may have one for each class.
    pub registers: Vec<Register>,
    /// In bytes, from `packoffset` or `register(c)`.
    pub pack_offset: Option<u32>,
    pub attributes: Attributes,
    /// The stages that may read and write this field of a ray payload.
    pub payload_reads: Option<PayloadStages>,
    pub payload_writes: Option<PayloadStages>,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Qualifiers: u16 {
        const PRECISE = 1;
        const GLOBALLY_COHERENT = 1 << 1;
        const REORDER_COHERENT = 1 << 2;
        const UNIFORM = 1 << 3;
        const POINT = 1 << 4;
        const LINE = 1 << 5;
        const TRIANGLE = 1 << 6;
        const LINE_ADJACENT = 1 << 7;
        const TRIANGLE_ADJACENT = 1 << 8;
        const VERTICES = 1 << 9;
        const INDICES = 1 << 10;
        const PRIMITIVES = 1 << 11;
        const PAYLOAD = 1 << 12;
    }
}

/// A `cbuffer` or `tbuffer`.
#[derive(Debug, Clone)]
pub struct Block {
    pub name: Symbol,
    pub span: Span,
    pub is_texture_buffer: bool,
    pub annotations: Annotations,
    /// Those of storage [`Storage::Uniform`], resources included. A groupshared variable that is declared in the block is
    /// here too: as with DXC, it takes up room in the buffer, though it does not live there.
    pub members: Vec<VariableId>,
    /// How many of [`Program::globals`] are declared before the block.
    pub position: usize,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: Symbol,
    /// The namespaces and structs that it is in, outermost first.
    pub owners: Vec<Symbol>,
    pub span: Span,
    /// A method's first parameter is `this`.
    pub parameters: Vec<VariableId>,
    pub has_this: bool,
    pub result: TypeId,
    /// Of the result, except that the attributes are the function's.
    pub annotations: Annotations,
    /// A stdlib function's body is checked only if a root reaches it and the target lacks its alias.
    pub body: Option<StmtId>,
    pub alias: Option<Op>,
    pub is_library: bool,
    pub is_exported: bool,
}

impl Program {
    /// Gives `visit` each expression in `statement` that is not the operand of another, in source order.
    pub fn visit_expressions(&self, statement: StmtId, visit: &mut impl FnMut(ExprId)) {
        match self.bodies.stmts[statement].kind {
            StmtKind::Block(list) => self.visit_list(list, visit),
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => visit(value),
            StmtKind::Declare(variable) => {
                if let Some(value) = self.variables[variable].initializer {
                    visit(value);
                }
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                visit(condition);
                for arm in [then].into_iter().chain(otherwise) {
                    self.visit_expressions(arm, visit);
                }
            }
            StmtKind::Loop { condition, step, body, .. } => {
                for value in condition.into_iter().chain(step) {
                    visit(value);
                }
                self.visit_expressions(body, visit);
            }
            StmtKind::Switch { selector, body, .. } => {
                visit(selector);
                self.visit_list(body, visit);
            }
            StmtKind::Case(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard | StmtKind::Return(None) => {}
        }
    }

    fn visit_list(&self, list: StmtList, visit: &mut impl FnMut(ExprId)) {
        for &statement in self.bodies.stmt_list(list) {
            self.visit_expressions(statement, visit);
        }
    }
}

impl Function {
    /// The parameters without `this`.
    pub fn written_parameters(&self) -> &[VariableId] {
        &self.parameters[usize::from(self.has_this)..]
    }
}
