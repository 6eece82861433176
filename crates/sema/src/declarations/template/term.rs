//! Types and values that mention a template's parameters, in a form that can be matched and compared.
//!
//! A term is what is left of the syntax once names are resolved and alias templates are expanded:
//!
//! ```hlsl
//! template <typename T> using Triple = vector<T, 3>;
//! template <typename U> void f(Triple<U> a, typename U::type b);
//! ```
//!
//! The type of `a` is `Instance(vector, [Parameter(0), Known(3)])`. That of `b` is `Opaque`: nothing can be deduced
//! from it.

use super::arguments::default_of;
use super::spelling::Spelling;
use super::{Arguments, Pattern};
use crate::body::Frame;
use crate::declarations::{Context, Entity};
use crate::resolver::{Builtin, Qualified, Resolver, VulkanTemplate};
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, DeclKind, Modifiers, TemplateArg, TypeSpecKind};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// How many alias templates are expanded within one another. Each may multiply the size of a term.
const ALIAS_DEPTH_LIMIT: u32 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::declarations) enum Term {
    /// By its position in the template's head.
    Parameter(usize),
    /// What does not depend on any parameter.
    Known(Entity),
    Const(Arc<Term>),
    /// The element, and the length if there is one.
    Array(Arc<Term>, Option<Arc<Term>>),
    /// A template, which is known or a parameter, with the arguments that are written after it.
    Instance(Arc<Term>, Arc<[Term]>),
    /// Anything else, such as `N + 1`. It holds a hash of its [`Spelling`].
    Opaque(u64),
}

impl Term {
    /// A function's parameter is a copy, so whether it is `const` does not concern its callers.
    fn without_const(self) -> Self {
        match self {
            Self::Const(inner) => Arc::unwrap_or_clone(inner),
            Self::Array(element, length) => {
                Self::Array(Arc::new(Arc::unwrap_or_clone(element).without_const()), length)
            }
            Self::Known(Entity::Type(qualified)) => Self::Known(Entity::Type(qualified.ty.into())),
            other => other,
        }
    }
}

/// What each parameter's name stands for.
pub(super) type Bindings = SmallVec<[(Symbol, Term); 4]>;

/// The template that `ty` is an instance of, built in or not, and the arguments that would name it.
pub(super) fn decompose(cx: &mut Context, ty: TypeId) -> Option<(Entity, Arguments)> {
    let of_type = |ty: TypeId| Entity::Type(ty.into());
    let number = |value: u32| Entity::Constant(TypeId::UINT, value.into());
    let (builtin, arguments) = match cx.kind_of(ty) {
        Type::Struct(_) => {
            let (template, arguments) = cx.template_of(ty)?;
            return Some((Entity::Template(template), arguments.into()));
        }
        Type::Numeric(kind, Form::Vector(length)) => {
            (Builtin::Vector, smallvec![of_type(TypeId::scalar(kind)), number(length.into())])
        }
        Type::Numeric(kind, Form::Matrix(rows, columns)) => {
            (Builtin::Matrix, smallvec![of_type(TypeId::scalar(kind)), number(rows.into()), number(columns.into())])
        }
        Type::Object(object) => (Builtin::Object(object.kind), object.template_arguments().collect()),
        Type::Pointer { pointee, alignment } => {
            (Builtin::Vulkan(VulkanTemplate::BufferPointer), smallvec![of_type(pointee), number(alignment)])
        }
        Type::Spirv(id) => {
            let SpirvType { opcode, layout, ref operands, .. } = cx.program.types.spirv[id];
            let template = if layout.is_some() { VulkanTemplate::SpirvType } else { VulkanTemplate::SpirvOpaqueType };
            let numbers = [opcode].into_iter().chain(layout.into_iter().flat_map(<[u32; 2]>::from));
            (Builtin::Vulkan(template), numbers.map(number).chain(operands.iter().copied().map(of_type)).collect())
        }
        Type::SpirvConstant { kind, bits, is_literal: true } => {
            let constant = cx.intern(Type::SpirvConstant { kind, bits, is_literal: false });
            (Builtin::Vulkan(VulkanTemplate::Literal), smallvec![of_type(constant)])
        }
        Type::SpirvConstant { kind, bits, is_literal: false } => {
            let ty = TypeId::scalar(kind);
            (Builtin::Vulkan(VulkanTemplate::IntegralConstant), smallvec![of_type(ty), Entity::Constant(ty, bits)])
        }
        Type::Numeric(_, Form::Scalar) | Type::Error | Type::Void | Type::Text => return None,
        Type::Array(..) | Type::Enum(_) | Type::HeapElement { .. } => return None,
    };
    Some((Entity::Builtin(builtin), arguments))
}

/// Makes terms of what is written under one `template <...>` header.
pub(in crate::declarations) struct TermBuilder<'b, 'a> {
    cx: Context<'b, 'a>,
    bindings: Bindings,
    alias_depth: u32,
}

impl<'b, 'a> TermBuilder<'b, 'a> {
    pub fn new(cx: &'b mut Context<'_, 'a>, pattern: Pattern) -> Self {
        let parameters = cx.tree()[pattern.parameters].iter().enumerate();
        let bindings = parameters.map(|(index, parameter)| (parameter.name.symbol, Term::Parameter(index))).collect();
        Self { cx: cx.within(pattern.at), bindings, alias_depth: 0 }
    }

    pub fn of_type(&mut self, spec: ast::TypeSpecId) -> Term {
        self.argument(TemplateArg::Type(spec))
    }

    pub fn parameters(&mut self, function: ast::Id<ast::Function>) -> Arc<[Term]> {
        let parameters = self.cx.tree()[function].params;
        parameters.into_iter().map(|id| self.of_type(self.cx.tree()[id].ty).without_const()).collect()
    }

    pub fn arguments(&mut self, written: ast::List<TemplateArg>) -> Arc<[Term]> {
        written.into_iter().map(|argument| self.argument(self.cx.tree()[argument])).collect()
    }

    fn argument(&mut self, argument: TemplateArg) -> Term {
        // The stdlib's templates are never compared, so only what deduction reads is worked out for them.
        if self.cx.env.is_library {
            return self.structure(argument).unwrap_or(Term::Opaque(0));
        }
        let mut spelling = Spelling::new(self.cx.tree(), &self.bindings);
        spelling.argument(argument);
        let opaque = Term::Opaque(spelling.hash());
        let term = if spelling.is_dependent { self.structure(argument) } else { self.known(argument) };
        term.unwrap_or(opaque)
    }

    fn known(&mut self, argument: TemplateArg) -> Option<Term> {
        let entity = self.cx.trial(|cx| Resolver::new(cx, &mut Frame::default()).template_argument(argument))?.0;
        Some(Term::Known(match entity {
            // `3` and `3u` are one argument.
            Entity::Constant(ty, bits) => {
                let value = self.cx.program.types.as_numeric(ty)?.0.ir().to_i64(bits);
                Entity::Constant(TypeId::scalar(ScalarKind::Int64), value as u64)
            }
            other => other.canonical(),
        }))
    }

    fn bound(&self, name: Symbol) -> Option<Term> {
        self.bindings.iter().find(|binding| binding.0 == name).map(|binding| binding.1.clone())
    }

    /// The term for syntax that mentions a parameter, unless it is opaque.
    fn structure(&mut self, argument: TemplateArg) -> Option<Term> {
        let spec = match argument {
            TemplateArg::Type(spec) => self.cx.tree()[spec],
            TemplateArg::Value(value) => {
                return match self.cx.tree()[value].kind {
                    ast::ExprKind::Name(name) => self.bound(name),
                    ast::ExprKind::Paren(inner) => self.structure(TemplateArg::Value(inner)),
                    _ => None,
                };
            }
        };
        match spec.kind {
            TypeSpecKind::Array { element, length } => {
                let element = Arc::new(self.of_type(element));
                let length = length.map(|length| Arc::new(self.argument(TemplateArg::Value(length))));
                Some(Term::Array(element, length))
            }
            TypeSpecKind::Named(path) => Some(match self.path(path)? {
                term if !spec.modifiers.contains(Modifiers::CONST) => term,
                Term::Known(Entity::Type(known)) => Term::Known(Entity::Type(Qualified { is_const: true, ..known })),
                term @ Term::Const(_) => term,
                term => Term::Const(Arc::new(term)),
            }),
            _ => None,
        }
    }

    fn path(&mut self, path: ast::Path) -> Option<Term> {
        let (last, qualifiers) = path.segments.split_last()?;
        let last = self.cx.tree()[last];
        let bound = if qualifiers.is_empty() && !path.global { self.bound(last.name.symbol) } else { None };
        let Some(written) = last.args else { return bound };
        let head = match bound {
            Some(head) => head,
            None => Term::Known(self.template_named(path, qualifiers)?),
        };
        let arguments = self.arguments(written);
        if let Term::Known(Entity::Template(template)) = head
            && let pattern = self.cx.templates[template].definition
            && let DeclKind::Alias { ty, .. } = self.cx.tree()[pattern.decl].kind
        {
            return self.expand_alias(pattern, ty, &arguments);
        }
        Some(Term::Instance(Arc::new(head), arguments))
    }

    /// The template at the end of `path`, unless the `qualifiers` before it depend on a parameter.
    fn template_named(&mut self, path: ast::Path, qualifiers: ast::List<ast::Segment>) -> Option<Entity> {
        if !qualifiers.is_empty() {
            let mut spelling = Spelling::new(self.cx.tree(), &self.bindings);
            spelling.path(ast::Path { segments: qualifiers, ..path });
            if spelling.is_dependent {
                return None;
            }
        }
        match self.cx.trial(|cx| Resolver::new(cx, &mut Frame::default()).type_entity(path))?.0 {
            // Inside a struct template, its name is the instance unless arguments follow.
            Entity::Type(own) => Some(Entity::Template(self.cx.template_of(own.ty)?.0)),
            other => Some(other),
        }
    }

    fn expand_alias(&mut self, alias: Pattern, aliased: ast::TypeSpecId, given: &[Term]) -> Option<Term> {
        if self.alias_depth == ALIAS_DEPTH_LIMIT {
            return None;
        }
        let mut inner =
            TermBuilder { cx: self.cx.within(alias.at), bindings: Bindings::new(), alias_depth: self.alias_depth + 1 };
        let mut given = given.iter().cloned();
        for parameter in alias.parameters {
            let ast::TemplateParam { name, kind } = inner.cx.tree()[parameter];
            let term = given.next().or_else(|| Some(inner.argument(default_of(kind)?)))?;
            inner.bindings.push((name.symbol, term));
        }
        Some(inner.of_type(aliased))
    }
}
