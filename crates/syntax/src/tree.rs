//! The syntax tree: what was written, with no names resolved.
//!
//! Nodes are `Copy` and live in flat arenas, one for each kind of node. `tree[id]`
//! gives a node, and `for id in list` borrows nothing, so a walker may append
//! to the tree as it goes and may walk a template's body any number of times.
//!
//! Every `Error` node has been reported already.

mod arena;
mod declaration;
mod expression;
mod statement;
mod types;

use hlslc_source::{Span, Symbol};

pub use arena::{Id, Ids, List, Node};
pub use declaration::*;
pub use expression::*;
pub use statement::*;
pub use types::*;

pub type DeclId = Id<Decl>;
pub type StmtId = Id<Stmt>;
pub type ExprId = Id<Expr>;
pub type TypeSpecId = Id<TypeSpec>;

arena::tree! {
    /// The nodes of one compilation, including the parts of the standard library that it uses.
    Tree {
        decls: Decl,
        variables: Variable,
        functions: Function,
        structs: Struct,
        enums: Enum,
        enumerators: Enumerator,
        buffers: Buffer,
        template_params: TemplateParam,
        attributes: Attribute,
        annotations: Annotation,
        stmts: Stmt,
        exprs: Expr,
        types: TypeSpec,
        template_args: TemplateArg,
        paths: Path,
        segments: Segment,
    }
}

/// A name and where it was written.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

impl Ident {
    /// Whether the name was left out, as that of a parameter or a struct may be.
    /// The span then says where it would have been.
    pub fn is_empty(self) -> bool {
        self.symbol == Symbol::default()
    }
}

/// A name with qualifiers or template arguments: `a::B<int>::c`.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// At least one.
    pub segments: List<Segment>,
    /// Whether it starts with `::`.
    pub global: bool,
}

/// One step of a [`Path`].
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub name: Ident,
    /// `None` for `B`, and an empty list for `B<>`.
    pub args: Option<List<TemplateArg>>,
}

/// A name that the parser cannot place, such as `T::x`, is a value unless `typename` precedes it.
/// The name of a template is a type without arguments.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArg {
    Type(TypeSpecId),
    Value(ExprId),
}

/// `[name(args)]` or `[[namespace::name(args)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    /// As written; HLSL's own attributes ignore case.
    pub name: Ident,
    pub args: List<Expr>,
    pub double_brackets: bool,
    pub span: Span,
}
