//! Expressions and statements.

use super::{ExprList, FunctionId, StmtList, TypeId, VariableId};
use cranelift_entity::entity_impl;
use hlslc_ir::{Components, Hint, Op};
use hlslc_source::{Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprId(u32);
entity_impl!(ExprId, "expr");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StmtId(u32);
entity_impl!(StmtId, "stmt");

#[derive(Debug, Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// `Variable`, `Contents` and `Texel` name places. So do `Field`, `Index` and `Swizzle` of a place, and a
/// `Call` of a stdlib method that has the attribute `reference`.
#[derive(Debug, Clone, Copy)]
pub enum ExprKind {
    /// Only in a program with errors.
    Error,
    /// A scalar or enumerator, as bits of its type's [`ScalarKind::ir`](super::ScalarKind::ir).
    Constant(u64),
    Text(Symbol),
    Variable(VariableId),
    /// An index into [`Struct::fields`](super::Struct::fields), where bases are too.
    Field(ExprId, u32),
    /// A vector's component, a matrix's row, or an element of an array or patch. The index is an integer.
    Index(ExprId, ExprId),
    /// As many components as the type has, of a scalar, a vector or (numbered `4 * row + column`) a matrix.
    Swizzle(ExprId, Components),
    /// The struct in a `ConstantBuffer` or `TextureBuffer`, the unsized array in a structured buffer, or what a
    /// buffer pointer points to.
    Contents(ExprId),
    /// `resource[position]`. `detail` is the `uint` of `.mips[level]` or `.sample[index]`.
    Texel {
        resource: ExprId,
        position: ExprId,
        detail: Option<ExprId>,
    },
    /// An element of the resource or sampler descriptor heap, as the expression's type.
    Heap(ExprId),
    /// By component, on any scalar, vector or matrix: `Negate` or `Not`.
    Unary(Op, ExprId),
    /// By component, on operands of one type, both evaluated.
    Binary(Op, ExprId, ExprId),
    /// Evaluates one arm. The condition is a bool. `&&` and `||` that short-circuit are written this way.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates both arms. The condition is a bool, or bools in the arms' shape.
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates `value`, then the place. Gives the value.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// Casts the place's value to the type of `value`, applies `op`, casts back and stores. Gives the old
    /// value if `is_postfix`, and otherwise the new.
    Update {
        op: Op,
        place: ExprId,
        value: ExprId,
        is_postfix: bool,
    },
    /// To void, drops the value. From one scalar, copies it to every scalar of the result. From a matrix to
    /// one that fits inside it, takes the top left corner. Otherwise as `Construct`.
    Cast(ExprId),
    /// Flattens the operands to scalars and resources, rows first, and converts them in order to those of
    /// the result, dropping any that are left over. A bit-field counts as one scalar. With no
    /// operands, it makes a new `RayQuery` or `HitObject`.
    Construct(ExprList),
    /// One argument for each parameter. An `in` argument has the parameter's type; an `out` or `inout` one
    /// is a place, cast on the way in and out.
    Call(FunctionId, ExprList),
    /// `printf`: a `Text`, then its arguments.
    Print(ExprList),
    Comma(ExprId, ExprId),
}

#[derive(Debug, Clone, Copy)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub enum StmtKind {
    Block(StmtList),
    Expr(ExprId),
    /// A local or static local, with its initialiser. HLSL 2018 lets a `for` loop's variable outlive the
    /// loop, so a variable may be used after the block that declares it, but not outside the enclosing
    /// `If` or `Loop`. One declared in a case may be used in later cases.
    Declare(VariableId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Hint,
    },
    /// A `for` loop's first clause is a statement before it.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        hint: Hint,
    },
    /// The selector is an integer of 32 bits or more. Every label is directly in `body`, which starts with one.
    Switch {
        selector: ExprId,
        body: StmtList,
        hint: Hint,
    },
    /// A label: bits of the selector's type, or none for `default`.
    Case(Option<u64>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}
