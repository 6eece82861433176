//! Declarations.

use hlslc_source::{Span, Symbol};

use super::{Attribute, DeclId, ExprId, Id, Ident, List, Path, StmtId, TypeSpec, TypeSpecId};

/// One declared thing, at any scope. `struct S { .. } a, b;` is three of them.
///
/// The syntax of effects (techniques, `<annotations>`, state blocks) is dropped
/// with a warning. A subobject is a variable with an initialiser list.
#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// A variable, or a field when it is in a struct and not `static`.
    Variable(Id<Variable>),
    Function(Id<Function>),
    Struct(Id<Struct>),
    Enum(Id<Enum>),
    Buffer(Id<Buffer>),
    /// `typedef T name;` or `using name = T;`.
    Alias {
        attributes: List<Attribute>,
        name: Ident,
        ty: TypeSpecId,
    },
    /// An unnamed namespace has an empty name.
    Namespace {
        name: Ident,
        members: List<Decl>,
    },
    /// `using namespace a::b;`.
    UsingNamespace(Path),
    /// `using a::b;`.
    Using(Path),
    /// A function, struct, alias or variable template, or another `Template` for a member
    /// template defined outside its struct template. An explicit specialisation has no parameters.
    Template {
        params: List<TemplateParam>,
        decl: DeclId,
    },
    /// `template float f<float>(float);`.
    Instantiation(DeclId),
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
}

/// The name that a declaration introduces or refers to.
#[derive(Clone, Copy, Debug)]
pub struct DeclName {
    /// The last identifier.
    pub ident: Ident,
    /// The whole name, if it has more than `ident`: the qualifier of an out-of-line
    /// definition (`S<T>::f`) or the arguments of a specialisation (`f<int>`).
    pub path: Option<Id<Path>>,
}

/// A variable, a field or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub attributes: List<Attribute>,
    /// With the modifiers and the array dimensions.
    pub ty: TypeSpecId,
    /// Empty for an unnamed parameter or bit-field.
    pub name: DeclName,
    pub annotations: List<Annotation>,
    pub bit_width: Option<ExprId>,
    /// The initialiser, or a parameter's default argument.
    pub init: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub attributes: List<Attribute>,
    /// With the function's modifiers, such as `static` and `export`.
    pub result: TypeSpecId,
    /// An operator's name is one of [`hlslc_source::operator`]. The parser rejects
    /// those that cannot be overloaded, apart from checking that they are members.
    pub name: DeclName,
    /// `(void)` gives none.
    pub params: List<Variable>,
    /// `const` after the parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
    /// A `Block`.
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StructKeyword {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    /// Those before the keyword and those after it, as in `struct [raypayload] P`.
    pub attributes: List<Attribute>,
    pub keyword: StructKeyword,
    /// Empty for an anonymous struct.
    pub name: DeclName,
    pub bases: List<TypeSpec>,
    /// `None` for `struct S;`.
    pub members: Option<List<Decl>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    pub attributes: List<Attribute>,
    /// Empty for an anonymous enum.
    pub name: Ident,
    /// `enum class`.
    pub scoped: bool,
    pub underlying: Option<TypeSpecId>,
    /// `None` for `enum E : int;`.
    pub enumerators: Option<List<Enumerator>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Ident,
    pub value: Option<ExprId>,
}

/// A `cbuffer` or a `tbuffer`. Its members belong to the enclosing scope.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub attributes: List<Attribute>,
    pub is_tbuffer: bool,
    pub name: Ident,
    pub annotations: List<Annotation>,
    pub members: List<Decl>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam {
    /// May be empty.
    pub name: Ident,
    pub kind: TemplateParamKind,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind {
    /// `typename T = int`. Only the standard library has constraints, as in `Floats T`.
    Type { constraint: Option<Ident>, default: Option<TypeSpecId> },
    /// `int N = 4`.
    Value { ty: TypeSpecId, default: Option<ExprId> },
    /// `template <typename> class C = D`.
    Template { params: List<TemplateParam>, default: Option<TypeSpecId> },
}

/// What follows a colon after a declarator.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationKind {
    /// As written, with its index: `TEXCOORD3`.
    Semantic(Symbol),
    Register(Register),
    /// `packoffset(c2.y)` is register 2, component 1.
    PackOffset {
        register: u32,
        component: u8,
    },
    /// `read(caller, miss)`.
    PayloadRead(PayloadStages),
    /// `write(closesthit)`.
    PayloadWrite(PayloadStages),
}

/// `register(ps_5_0, t3[1], space2)`, of which any part may be missing.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The profile (`ps_5_0`) or stage (`ps`) that the binding is limited to.
    pub profile: Option<Symbol>,
    pub slot: Option<RegisterSlot>,
    /// A constant to add to the slot's number.
    pub offset: Option<ExprId>,
    pub space: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RegisterSlot {
    /// In lower case: one of `b`, `c`, `i`, `s`, `t` and `u`.
    pub letter: u8,
    pub number: u32,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct PayloadStages: u8 {
        const CALLER = 1 << 0;
        const CLOSEST_HIT = 1 << 1;
        const MISS = 1 << 2;
        const ANY_HIT = 1 << 3;
    }
}
