//! Expressions.

pub use hlslc_preprocess::literal::{FloatSuffix, IntSuffix};
use hlslc_source::{Span, Symbol, operator};

use super::{ExprId, Ident, List, Path, TypeSpecId};

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// The whole expression.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    Bool(bool),
    /// `decimal` matters to HLSL 202x, where only other radices may become unsigned by themselves.
    Int {
        value: u64,
        suffix: IntSuffix,
        decimal: bool,
    },
    /// With the suffix `f` the value is rounded to 32 bits already.
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    /// `'a'`.
    Char(u8),
    /// The contents, with escapes replaced and neighbouring literals joined.
    String(Symbol),
    This,
    /// A plain identifier.
    Name(Symbol),
    /// A name with `::` or template arguments.
    Path(Path),
    Paren(ExprId),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: ExprId,
        right: ExprId,
    },
    /// `a = b`, or with an `op`, `a += b`.
    Assign {
        op: Option<BinaryOp>,
        op_span: Span,
        target: ExprId,
        value: ExprId,
    },
    Comma {
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// A method call has a `Member` or a `MemberPath` as its callee.
    Call {
        callee: ExprId,
        args: List<Expr>,
    },
    /// `float3(a, b)`, `vector<T, 2>(a, b)`, `S(a)`.
    Construct {
        ty: TypeSpecId,
        args: List<Expr>,
    },
    /// `(T)a`.
    Cast {
        ty: TypeSpecId,
        operand: ExprId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// A field, a swizzle or a method. `a.operator+` has the name [`operator::Plus`].
    Member {
        base: ExprId,
        name: Ident,
    },
    /// `a.Load<T>`, `a.template f<T>`, `a.Base::f`.
    MemberPath {
        base: ExprId,
        path: Path,
    },
    SizeOfType(TypeSpecId),
    SizeOfExpr(ExprId),
    /// `{a, b}`: an initialiser, or an element of another such list.
    InitList(List<Expr>),
}

macro_rules! operators {
    ($name:ident { $($variant:ident = $spelling:literal $overload:ident,)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }

            /// The name of a function that overloads this operator.
            pub fn overload_name(self) -> Symbol {
                match self {
                    $(Self::$variant => operator::$overload,)*
                }
            }
        }
    };
}

operators!(UnaryOp {
    Plus = "+" Plus,
    Negate = "-" Minus,
    Not = "!" Not,
    BitNot = "~" Tilde,
    PreIncrement = "++" PlusPlus,
    PreDecrement = "--" MinusMinus,
    PostIncrement = "++" PlusPlus,
    PostDecrement = "--" MinusMinus,
});

operators!(BinaryOp {
    Add = "+" Plus,
    Subtract = "-" Minus,
    Multiply = "*" Star,
    Divide = "/" Slash,
    Remainder = "%" Percent,
    ShiftLeft = "<<" ShiftLeft,
    ShiftRight = ">>" ShiftRight,
    BitAnd = "&" Amp,
    BitOr = "|" Pipe,
    BitXor = "^" Caret,
    And = "&&" AmpAmp,
    Or = "||" PipePipe,
    Less = "<" Less,
    LessEqual = "<=" LessEqual,
    Greater = ">" Greater,
    GreaterEqual = ">=" GreaterEqual,
    Equal = "==" EqualEqual,
    NotEqual = "!=" NotEqual,
});
