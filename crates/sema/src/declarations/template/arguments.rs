//! Completes a template's arguments: one of the right kind for each parameter, with defaults for those that are missing.

use super::term::decompose;
use super::{Arguments, Pattern, Template, TemplateId};
use crate::body::Frame;
use crate::declarations::{Context, Entity};
use crate::error::{Error, Warning};
use crate::program::convert_bits;
use crate::resolver::{Qualified, Resolver};
use crate::{Form, TypeId};
use hlslc_syntax::{self as ast, Ident, TemplateParamKind};
use smallvec::SmallVec;

/// The arguments that are `given` after `name`, and then the defaults.
pub(in crate::declarations) fn complete_arguments(
    cx: Context,
    template: TemplateId,
    given: &[Entity],
    name: Ident,
) -> Option<Arguments> {
    let given: SmallVec<[_; 3]> = given.iter().copied().map(Some).collect();
    Completion::of_template(cx, template, name).fill(&given)
}

pub(super) fn default_of(kind: TemplateParamKind) -> Option<ast::TemplateArg> {
    match kind {
        TemplateParamKind::Type { default, .. } | TemplateParamKind::Template { default, .. } => {
            default.map(ast::TemplateArg::Type)
        }
        TemplateParamKind::Value { default, .. } => default.map(ast::TemplateArg::Value),
    }
}

pub(super) struct Completion<'c, 'a> {
    cx: Context<'c, 'a>,
    pattern: Pattern,
    /// The template whose declarations give the defaults. A partial specialisation has none.
    template: Option<TemplateId>,
    /// What to blame.
    name: Ident,
    /// Those so far, which a default or the type of a later parameter may name.
    arguments: Arguments,
}

impl<'c, 'a> Completion<'c, 'a> {
    pub fn of_template(cx: Context<'c, 'a>, template: TemplateId, name: Ident) -> Self {
        Self { pattern: cx.templates[template].first, cx, template: Some(template), name, arguments: Arguments::new() }
    }

    pub fn of_partial(cx: Context<'c, 'a>, pattern: Pattern, name: Ident) -> Self {
        Self { cx, pattern, template: None, name, arguments: Arguments::new() }
    }

    pub fn fill(mut self, given: &[Option<Entity>]) -> Option<Arguments> {
        if given.len() > self.pattern.parameters.len() {
            return self.fail(Error::TemplateArity(self.name.symbol, "many"));
        }
        for (index, parameter) in self.pattern.parameters.into_iter().enumerate() {
            let argument = given.get(index).copied().flatten().or_else(|| self.default(index))?;
            let argument = self.fit(self.cx.tree()[parameter].kind, argument)?;
            self.arguments.push(argument);
        }
        Some(self.arguments)
    }

    fn fail<T>(&mut self, error: Error) -> Option<T> {
        self.cx.report(self.name.span, error);
        None
    }

    fn default(&mut self, index: usize) -> Option<Entity> {
        let Some((declaration, default)) = self.written_default(index) else {
            return self.fail(Error::TemplateArity(self.name.symbol, "few"));
        };
        let work = |mut resolver: Resolver| resolver.template_argument(default);
        Some(self.cx.substitute(declaration, &self.arguments, self.name, work)?.0)
    }

    /// The default of a parameter, and the declaration that gives it.
    fn written_default(&self, index: usize) -> Option<(Pattern, ast::TemplateArg)> {
        let Template { first, redeclarations, .. } = &self.cx.templates[self.template?];
        let visible = redeclarations.iter().take_while(|later| later.at.position <= self.cx.env.point);
        std::iter::once(first).chain(visible).find_map(|&declaration| {
            let parameter = self.cx.tree()[declaration.parameters].get(index)?;
            Some((declaration, default_of(parameter.kind)?))
        })
    }

    /// `argument` as a parameter of this `kind` takes it.
    fn fit(&mut self, kind: TemplateParamKind, argument: Entity) -> Option<Entity> {
        let name = self.name;
        let expected = match (kind, argument) {
            (TemplateParamKind::Type { .. }, Entity::Type(qualified)) => {
                return Some(Entity::Type(self.fit_type(qualified)));
            }
            // HLSL lets `<>` be left out.
            (TemplateParamKind::Type { .. }, Entity::Template(template)) => {
                let work = |mut resolver: Resolver| resolver.cx.apply_template(template, &[], name);
                return self.cx.substitute(self.pattern, &self.arguments, name, work);
            }
            (TemplateParamKind::Template { .. }, Entity::Template(_) | Entity::Builtin(_)) => return Some(argument),
            // The bare name of a template is read as a type inside that template, or if its parameters have defaults.
            (TemplateParamKind::Template { .. }, Entity::Type(own))
                if let Some((template, _)) = decompose(&mut self.cx, own.ty) =>
            {
                return Some(template);
            }
            (TemplateParamKind::Value { ty, .. }, Entity::Constant(from, bits)) => {
                return self.fit_value(ty, from, bits);
            }
            (TemplateParamKind::Type { .. }, _) => "a type",
            (TemplateParamKind::Template { .. }, _) => "a template",
            (TemplateParamKind::Value { .. }, _) => "a value",
        };
        self.fail(Error::TemplateArgumentKind(expected))
    }

    /// As in DXC, the order of a matrix is not part of its type, and gets into no instance but the stdlib's.
    fn fit_type(&mut self, qualified: Qualified) -> Qualified {
        if self.cx.scopes[self.pattern.at.scope].is_library {
            return qualified;
        }
        if qualified.order.is_some_and(|order| order != self.cx.options().matrix_order) {
            self.cx.warn(self.name.span, Warning::OrderLostInTemplate(self.name.symbol));
        }
        Qualified { order: None, ..qualified }
    }

    fn fit_value(&mut self, parameter: ast::TypeSpecId, from: TypeId, bits: u64) -> Option<Entity> {
        let resolve = |mut resolver: Resolver| Some(resolver.resolve_type(parameter).ty);
        let to = match self.cx.tree()[parameter].kind {
            // The usual case names no earlier parameter, and needs no scope.
            ast::TypeSpecKind::Numeric(..) => resolve(Resolver::new(self.cx.fork(), &mut Frame::default())),
            _ => self.cx.substitute(self.pattern, &self.arguments, self.name, resolve),
        };
        let to = to.filter(|&to| to != TypeId::ERROR)?;
        match [from, to].map(|ty| self.cx.program.types.as_numeric(ty).filter(|(kind, _)| !kind.is_float())) {
            [Some((from, _)), Some((kind, Form::Scalar))] => {
                Some(Entity::Constant(to, convert_bits(bits, from.ir(), kind.ir())?))
            }
            _ => self.fail(Error::TemplateArgumentKind("an integer")),
        }
    }
}
