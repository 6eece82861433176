//! Templates: their declarations, and the arguments that are given to them.
//!
//! A template is kept as syntax. An instance is that syntax checked again, in a scope that binds the
//! parameters to the arguments.

mod class;
mod deduction;
mod function;
mod structure;

use crate::checker::Checker;
use crate::constant::convert_bits;
use crate::error::Error;
use crate::scope::{Entity, ScopeId};
use crate::*;
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, DeclKind, Ident, TemplateParamKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many instantiations may lead to one another.
const DEPTH_LIMIT: u32 = 256;
const INSTANCE_LIMIT: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TemplateId(u32);
entity_impl!(TemplateId, "template");

pub(crate) type Arguments = SmallVec<[Entity; 3]>;
type Parameters = ast::List<ast::TemplateParam>;

/// A declaration under a `template <...>` header.
#[derive(Clone, Copy)]
struct Pattern {
    parameters: Parameters,
    decl: ast::DeclId,
    scope: ScopeId,
}

#[derive(Clone)]
struct Template {
    pattern: Pattern,
    /// The first declaration, which has the default arguments.
    first: Pattern,
    /// Partial and explicit.
    specializations: Vec<Pattern>,
    /// Members of a struct template that are defined outside it.
    outside_members: Vec<Pattern>,
    structs: Vec<StructId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    template: TemplateId,
    /// For a stdlib method, the object's type follows the template's own arguments.
    arguments: Arguments,
}

#[derive(Clone, Default)]
pub(crate) struct Templates {
    all: PrimaryMap<TemplateId, Template>,
    entities: FxHashMap<Instance, Entity>,
    /// `None` where the arguments make no valid signature.
    functions: FxHashMap<Instance, Option<FunctionId>>,
    /// By function, and the position and type of each array whose length a call supplied.
    with_lengths: FxHashMap<(FunctionId, Vec<(usize, TypeId)>), FunctionId>,
    /// Functions that are used, and whose bodies are checked at the end of the file.
    pending: Vec<FunctionId>,
    /// A limit has been passed, so nothing more is instantiated, and further errors would mislead.
    pub is_exhausted: bool,
}

impl Templates {
    pub fn declaration(&self, template: TemplateId) -> ast::DeclId {
        self.all[template].first.decl
    }

    pub fn scope(&self, template: TemplateId) -> ScopeId {
        self.all[template].first.scope
    }

    pub fn add(&mut self, parameters: Parameters, decl: ast::DeclId, scope: ScopeId) -> TemplateId {
        let pattern = Pattern { parameters, decl, scope };
        let (specializations, outside_members, structs) = Default::default();
        self.all.push(Template { pattern, first: pattern, specializations, outside_members, structs })
    }
}

impl Checker<'_> {
    pub fn template_declaration(&mut self, parameters: Parameters, decl: ast::DeclId) {
        let pattern = Pattern { parameters, decl, scope: self.context.scope };
        let span = self.tree[decl].span;
        let Some(name) = self.declared_name(decl) else {
            return self.report(span, Error::Unsupported("this kind of template"));
        };
        if let Some(owner) = self.templated_owner(name).filter(|_| !parameters.is_empty()) {
            return self.add_outside_member(owner, pattern);
        }
        match self.tree[decl].kind {
            DeclKind::Function(function) if parameters.is_empty() => _ = self.specialize_function(function),
            DeclKind::Function(function) => self.function_template(pattern, function),
            DeclKind::Variable(variable) if parameters.is_empty() && self.own_arguments(name).is_none() => {
                self.variable_declaration(variable);
            }
            DeclKind::Template { .. } => {
                self.report(span, Error::Rule("this declaration", "has too many lists of template parameters"))
            }
            _ => self.type_template(pattern, name),
        }
    }

    fn declared_name(&self, decl: ast::DeclId) -> Option<ast::DeclName> {
        match self.tree[decl].kind {
            DeclKind::Function(id) => Some(self.tree[id].name),
            DeclKind::Variable(id) => Some(self.tree[id].name),
            DeclKind::Struct(id) => Some(self.tree[id].name),
            DeclKind::Alias { name, .. } => Some(ast::DeclName { ident: name, path: None }),
            DeclKind::Template { decl, .. } => self.declared_name(decl),
            _ => None,
        }
    }

    /// The `<int>` of a declaration named `f<int>`.
    fn own_arguments(&self, name: ast::DeclName) -> Option<ast::List<ast::TemplateArg>> {
        self.tree[self.tree[name.path?].segments.last()?].args
    }

    /// What `entity` becomes with the template arguments of `segment`, if it takes any.
    pub fn apply_arguments(&mut self, entity: Entity, segment: ast::Segment) -> Option<Entity> {
        let template = match (entity, segment.args) {
            (Entity::Builtin(builtin), written) if builtin.name_kind().is_some() => {
                let arguments = self.template_arguments(written.unwrap_or_default())?;
                return self.builtin_type(builtin, segment.name, &arguments).map(Entity::Type);
            }
            (Entity::Template(template), _) => Some(template),
            (_, None) => return Some(entity),
            // Inside a struct template, its name is the instance unless arguments follow.
            (Entity::Type(qualified), Some(_)) => self.instance_of(qualified.ty).map(|instance| instance.template),
            (_, Some(_)) => None,
        };
        let Some(template) = template else {
            self.report(segment.name.span, Error::NotA(segment.name.symbol, "a template"));
            return None;
        };
        // Unlike C++, HLSL lets `<>` be left out.
        let given = self.template_arguments(segment.args.unwrap_or_default())?;
        let given: SmallVec<[_; 3]> = given.iter().map(|&(entity, _)| Some(entity)).collect();
        let arguments = self.complete_arguments(self.templates.all[template].first, &given, segment.name)?;
        self.instantiate(Instance { template, arguments }, segment.name)
    }

    fn instance_of(&self, ty: TypeId) -> Option<&Instance> {
        let Type::Struct(id) = self.kind_of(ty) else { return None };
        self.structs[id].instance.as_ref()
    }

    pub fn template_arguments(
        &mut self,
        written: ast::List<ast::TemplateArg>,
    ) -> Option<SmallVec<[(Entity, Span); 3]>> {
        written.into_iter().map(|argument| self.template_argument(self.tree[argument])).collect()
    }

    fn template_argument(&mut self, argument: ast::TemplateArg) -> Option<(Entity, Span)> {
        match argument {
            ast::TemplateArg::Value(value) => {
                let (ty, bits) = self.constant(value, "a template argument")?;
                Some((Entity::Constant(ty, bits), self.tree[value].span))
            }
            ast::TemplateArg::Type(spec) => {
                let ast::TypeSpec { kind, span, .. } = self.tree[spec];
                if let ast::TypeSpecKind::Named(path) = kind
                    && let (template @ Entity::Template(_), ast::Segment { args: None, .. }) = self.type_entity(path)?
                {
                    return Some((template, span));
                }
                let qualified = self.resolve_type(spec);
                (qualified.ty != TypeId::ERROR).then_some((Entity::Type(qualified), span))
            }
        }
    }

    /// One argument of the right kind for each parameter, with defaults where `given` has none.
    fn complete_arguments(&mut self, pattern: Pattern, given: &[Option<Entity>], name: Ident) -> Option<Arguments> {
        if given.len() > pattern.parameters.len() {
            self.report(name.span, Error::TemplateArity(name.symbol, "many"));
            return None;
        }
        let mut arguments = Arguments::new();
        for (index, parameter) in pattern.parameters.into_iter().enumerate() {
            let argument = match (self.tree[parameter].kind, given.get(index).copied().flatten()) {
                (TemplateParamKind::Type { .. }, Some(argument @ Entity::Type(_))) => argument,
                (kind, given) => {
                    let (scope, is_trial) = (self.bind(pattern, &arguments), self.context.is_trial);
                    self.within(scope, |checker| {
                        checker.context.is_trial = is_trial;
                        // A default may name its own template.
                        checker.context.depth += 1;
                        checker.is_within_limits(name.span).then(|| checker.complete_argument(kind, given, name))?
                    })?
                }
            };
            arguments.push(argument);
        }
        Some(arguments)
    }

    fn complete_argument(&mut self, kind: TemplateParamKind, given: Option<Entity>, name: Ident) -> Option<Entity> {
        let default = match kind {
            TemplateParamKind::Type { default, .. } | TemplateParamKind::Template { default, .. } => {
                default.map(ast::TemplateArg::Type)
            }
            TemplateParamKind::Value { default, .. } => default.map(ast::TemplateArg::Value),
        };
        let argument = match (given, default) {
            (Some(given), _) => given,
            (None, Some(default)) => self.template_argument(default)?.0,
            (None, None) => {
                self.report(name.span, Error::TemplateArity(name.symbol, "few"));
                return None;
            }
        };
        let expected = match (kind, argument) {
            (TemplateParamKind::Type { .. }, Entity::Type(_))
            | (TemplateParamKind::Template { .. }, Entity::Template(_)) => {
                return Some(argument);
            }
            (TemplateParamKind::Value { ty, .. }, Entity::Constant(from, bits)) => {
                let ty = self.resolve_type(ty).ty;
                match [from, ty].map(|ty| self.program.types.as_numeric(ty).filter(|(kind, _)| !kind.is_float())) {
                    [Some((from, _)), Some((to, Form::Scalar))] => {
                        return Some(Entity::Constant(ty, convert_bits(bits, from.ir(), to.ir())?));
                    }
                    _ => "an integer",
                }
            }
            (TemplateParamKind::Type { .. }, Entity::Template(_)) => {
                return self.apply_arguments(argument, ast::Segment { name, args: None });
            }
            (TemplateParamKind::Type { .. }, _) => "a type",
            (TemplateParamKind::Template { .. }, _) => "a template",
            (TemplateParamKind::Value { .. }, _) => "a value",
        };
        self.report(name.span, Error::TemplateArgumentKind(expected));
        None
    }

    /// A scope in which the pattern's parameters stand for `arguments`.
    fn bind(&mut self, pattern: Pattern, arguments: &[Entity]) -> ScopeId {
        let scope = self.scopes.add(Symbol::default(), pattern.scope);
        self.scopes[scope].is_instance = true;
        let names = self.tree[pattern.parameters].iter().map(|parameter| parameter.name.symbol);
        for (name, &argument) in names.chain([hlslc_source::kw::This]).zip(arguments) {
            _ = self.scopes.declare(scope, name, argument);
        }
        scope
    }

    /// Runs one instantiation's `work` in `scope`, unless that would pass a limit.
    fn instantiating<T>(&mut self, scope: ScopeId, origin: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.within(scope, |checker| {
            checker.context.depth += 1;
            checker.context.origin = checker.context.origin.or(origin);
            checker.is_within_limits(origin).then(|| work(checker))
        })
    }

    fn is_within_limits(&mut self, span: Span) -> bool {
        let error = match self.templates.entities.len() + self.templates.functions.len() {
            _ if self.templates.is_exhausted => return false,
            _ if self.context.depth > DEPTH_LIMIT => Error::TemplateDepth(DEPTH_LIMIT),
            count if count > INSTANCE_LIMIT => Error::TooManyInstances(INSTANCE_LIMIT),
            _ => return true,
        };
        // Even in a trial, since no other template can be tried now.
        let was_trial = std::mem::take(&mut self.context.is_trial);
        self.report(span, error);
        (self.context.is_trial, self.templates.is_exhausted) = (was_trial, true);
        false
    }

    /// Runs `work` with its errors unreported, and gives its result if there were none.
    pub fn trial<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (was_trial, failures) = (std::mem::replace(&mut self.context.is_trial, true), self.failures);
        let result = work(self).filter(|_| self.failures == failures);
        (self.context.is_trial, self.failures) = (was_trial, failures);
        result
    }
}
