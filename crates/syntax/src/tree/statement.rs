//! Statements.

use hlslc_source::Span;

use super::{Attribute, Decl, ExprId, Id, List, StmtId, Variable};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The whole statement, without its attributes.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Error,
    /// `;`.
    Empty,
    Expr(ExprId),
    /// One for each declarator, after any struct or enum that the statement defines.
    Decls(List<Decl>),
    Block(List<Stmt>),
    /// `[unroll] for ..`. The attributes of a declaration are on its [`Decl`]s instead.
    Attributed {
        attributes: List<Attribute>,
        statement: StmtId,
    },
    If {
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// `init` is `Empty`, `Expr` or `Decls`.
    For {
        init: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// `body` is always a `Block`.
    Switch {
        selector: Condition,
        body: StmtId,
    },
    /// `case value:`. A label is a statement of its own, followed in its block by
    /// what it labels. The parser does not check that the block is a switch's.
    Case(ExprId),
    /// `default:`.
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expr(ExprId),
    /// `if (int x = f())`.
    Variable(Id<Variable>),
}
