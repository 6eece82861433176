//! Templates, and their instances.
//!
//! A template is kept as syntax, with the surroundings in which it was written. An instance is that syntax read again,
//! in a scope that binds the parameters to the arguments. Since the surroundings are the template's own, a name in it
//! means what it meant there; only what depends on the arguments is looked up at the point of instantiation. C++ calls
//! this two-phase look-up.
//!
//! As in C++, no more is instantiated than is needed. Naming `Box<float>` makes a struct without members, needing its
//! size declares them, and a method's body is checked once some code calls it.

mod arguments;
mod class;
mod deduction;
mod entity;
mod function;
mod ordering;
mod selection;
mod spelling;
mod term;

pub(super) use arguments::complete_arguments;
pub(super) use term::{Term, TermBuilder};

use super::{Callable, Context, Entity, Environment, Position, Surroundings};
use crate::body::Frame;
use crate::error::Error;
use crate::resolver::Resolver;
use crate::*;
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Span, Symbol, kw};
use hlslc_syntax::{self as ast, DeclKind, Ident, Tree};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// How many instantiations may lead to one another.
const DEPTH_LIMIT: u32 = 256;
const INSTANCE_LIMIT: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TemplateId(u32);
entity_impl!(TemplateId, "template");

pub(crate) type Arguments = SmallVec<[Entity; 3]>;

/// A declaration under a `template <...>` header.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub parameters: ast::List<ast::TemplateParam>,
    pub decl: ast::DeclId,
    pub at: Surroundings,
}

impl Pattern {
    pub fn is_definition(self, tree: &Tree) -> bool {
        match tree[self.decl].kind {
            DeclKind::Struct(id) => tree[id].members.is_some(),
            DeclKind::Function(id) => tree[id].body.is_some(),
            _ => true,
        }
    }

    pub fn function(self, tree: &Tree) -> ast::Id<ast::Function> {
        match tree[self.decl].kind {
            DeclKind::Function(function) => function,
            _ => unreachable!("only function templates are among overloads"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Template {
    pub first: Pattern,
    /// Any of these may give default arguments too.
    pub redeclarations: Vec<Pattern>,
    /// The first declaration, until one defines the template.
    pub definition: Pattern,
    pub partials: Vec<Partial>,
    /// Members of a struct template that are defined outside it, each with the definition that it belongs to.
    pub outside_members: Vec<(Variant, Pattern)>,
}

/// A partial specialisation.
#[derive(Clone)]
pub(super) struct Partial {
    pub pattern: Pattern,
    /// The arguments that it is for.
    pub terms: Arc<[Term]>,
    /// The position of its first declaration.
    pub since: Position,
}

/// Which of a template's definitions an instance is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Primary,
    Partial(usize),
    Explicit,
}

impl Template {
    /// The definition that `S<terms>::member` is a member of.
    pub fn variant_named(&self, terms: &[Term]) -> Option<Variant> {
        if terms.iter().cloned().eq((0..self.first.parameters.len()).map(Term::Parameter)) {
            return Some(Variant::Primary);
        }
        self.partials.iter().position(|partial| *partial.terms == *terms).map(Variant::Partial)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub template: TemplateId,
    /// For a stdlib method, the object's type follows the template's own arguments.
    pub arguments: Arguments,
}

impl Instance {
    /// The instance without what rides along with a type and does not make it another, such as `unorm`.
    pub fn canonical(&self) -> Self {
        Self {
            template: self.template,
            arguments: self.arguments.iter().map(|argument| argument.canonical()).collect(),
        }
    }
}

impl Entity {
    fn canonical(self) -> Self {
        match self {
            Self::Type(qualified) => Self::Type(qualified.canonical()),
            other => other,
        }
    }
}

/// The templates that have been declared.
#[derive(Clone, Default)]
pub(super) struct Templates {
    all: PrimaryMap<TemplateId, Template>,
    /// The explicit specialisations of structs and variables, by their canonical arguments.
    pub explicit: FxHashMap<Instance, Pattern>,
}

impl Templates {
    pub fn add(&mut self, first: Pattern) -> TemplateId {
        let (redeclarations, partials, outside_members) = Default::default();
        self.all.push(Template { first, definition: first, redeclarations, partials, outside_members })
    }
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id]
    }
}

impl std::ops::IndexMut<TemplateId> for Templates {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.all[id]
    }
}

/// The instances that have been made.
#[derive(Clone, Default)]
pub(super) struct Instances {
    entities: FxHashMap<Instance, Entity>,
    /// The structs that have their members, each with its definition and the arguments of that definition.
    defined: FxHashMap<TemplateId, Vec<(StructId, Variant, Arguments)>>,
    /// `None` where the arguments make no valid signature.
    functions: FxHashMap<Instance, Option<FunctionId>>,
    /// By function, and the position and type of each array whose length a call supplied.
    with_lengths: FxHashMap<(FunctionId, Vec<(usize, TypeId)>), FunctionId>,
    /// The types of each function template's parameters.
    parameter_terms: FxHashMap<TemplateId, Arc<[Term]>>,
}

pub(super) fn declared_name(tree: &Tree, decl: ast::DeclId) -> Option<ast::DeclName> {
    match tree[decl].kind {
        DeclKind::Function(id) => Some(tree[id].name),
        DeclKind::Variable(id) => Some(tree[id].name),
        DeclKind::Struct(id) => Some(tree[id].name),
        DeclKind::Alias { name, .. } => Some(ast::DeclName { ident: name, path: None }),
        DeclKind::Template { decl, .. } => declared_name(tree, decl),
        _ => None,
    }
}

/// The `<int>` of a declaration named `f<int>`.
pub(super) fn own_arguments(tree: &Tree, name: ast::DeclName) -> Option<ast::List<ast::TemplateArg>> {
    tree[tree[name.path?].segments.last()?].args
}

impl<'a> Context<'_, 'a> {
    pub fn declaration_of(&self, template: TemplateId) -> ast::DeclId {
        self.templates[template].first.decl
    }

    pub fn syntax_of(&self, callable: Callable) -> ast::Id<ast::Function> {
        match callable {
            Callable::Function(function) => self.functions[function].syntax,
            Callable::Template(template) => self.templates[template].first.function(self.tree()),
        }
    }

    /// The template that `ty` is an instance of, and its arguments.
    pub fn template_of(&self, ty: TypeId) -> Option<(TemplateId, &[Entity])> {
        let Type::Struct(id) = self.kind_of(ty) else { return None };
        let instance = self.structs[id].instance.as_ref()?;
        Some((instance.template, &instance.arguments))
    }

    /// The struct, type or variable that a template gives for the arguments that are written after `name`.
    pub fn apply_template(&mut self, template: TemplateId, given: &[Entity], name: Ident) -> Option<Entity> {
        let arguments = complete_arguments(self.fork(), template, given, name)?;
        self.instantiate(Instance { template, arguments }, name)
    }

    /// Reads a part of a template's head with its first parameters bound to `arguments`. A trial goes on being one.
    fn substitute<T>(
        &mut self,
        pattern: Pattern,
        arguments: &[Entity],
        name: Ident,
        work: impl FnOnce(Resolver) -> Option<T>,
    ) -> Option<T> {
        let Environment { is_trial, origin, .. } = self.env;
        let at = self.bind(pattern, arguments);
        let mut cx = self.instantiating(at, name.span)?;
        cx.env.is_trial = is_trial;
        cx.env.origin = origin;
        work(Resolver::new(cx, &mut Frame::default()))
    }

    /// The surroundings of a pattern, with a scope in which its parameters stand for `arguments`.
    fn bind(&mut self, pattern: Pattern, arguments: &[Entity]) -> Surroundings {
        let scopes = &mut self.db.scopes;
        let scope = scopes.add(Symbol::default(), pattern.at.scope);
        scopes[scope].is_instance = true;
        scopes[scope].is_dependent |= !pattern.parameters.is_empty();
        let names = self.inputs.tree[pattern.parameters].iter().map(|parameter| parameter.name.symbol);
        for (name, &argument) in names.chain([kw::This]).zip(arguments) {
            scopes.bind(scope, name, argument);
        }
        Surroundings { scope, ..pattern.at }
    }

    /// The context of one more instantiation, which `origin` asks for, unless that would pass a limit.
    pub(super) fn instantiating(&mut self, at: Surroundings, origin: Span) -> Option<Context<'_, 'a>> {
        let mut cx = self.within(at);
        cx.env.depth += 1;
        cx.env.origin = cx.env.origin.or(origin);
        let error = if cx.failures.is_exhausted {
            return None;
        } else if cx.env.depth > DEPTH_LIMIT {
            Error::TemplateDepth(DEPTH_LIMIT)
        } else if cx.instances.entities.len() + cx.instances.functions.len() > INSTANCE_LIMIT {
            Error::TooManyInstances(INSTANCE_LIMIT)
        } else {
            return Some(cx);
        };
        // This is reported even during a trial, since no other template can be tried now.
        cx.report(origin, error);
        cx.db.failures.is_exhausted = true;
        None
    }
}
